import { MINUTE_MS } from '../../model/period.js';

export type TopicRole = 'raw' | 'json' | 'quality' | 'control';

/** What the operator has chosen for the topics. An absent replication setting follows the cluster. */
export interface TopicSettings {
  replicationFactor?: number;
  minInsyncReplicas?: number;
  /** Of the raw and the enriched topic. Infinity deletes nothing. */
  retentionMs: number;
}

type Configs = Record<string, string | number>;

const UNLIMITED_RETENTION = -1;

/** The pipeline is incorrect without these. */
const REQUIRED_CONFIGS: Readonly<Record<TopicRole, Configs>> = {
  raw: { 'cleanup.policy': 'delete' },
  json: { 'cleanup.policy': 'delete', 'message.timestamp.type': 'LogAppendTime' },
  quality: { 'cleanup.policy': 'delete' },
  control: { 'cleanup.policy': 'compact' },
};

/** The topics that can hold the only copy of a line, while the transform or the store is behind. */
const RETAINED_ROLES: readonly TopicRole[] = ['raw', 'json'];

/** The configs of a new topic. A managed service may reject the `optional` ones. */
export function buildTopicConfigs(role: TopicRole, settings: TopicSettings): Record<'required' | 'optional', Configs> {
  const { minInsyncReplicas, retentionMs } = settings;
  const required: Configs = {
    'message.timestamp.type': role === 'raw' ? 'CreateTime' : 'LogAppendTime',
    ...REQUIRED_CONFIGS[role],
  };
  if (minInsyncReplicas) required['min.insync.replicas'] = minInsyncReplicas;
  // Every process reads the complete control topic when it starts, and only closed segments are compacted.
  if (role === 'control')
    return { required, optional: { 'segment.ms': 10 * MINUTE_MS, 'segment.bytes': 64 * 2 ** 20 } };
  if (!RETAINED_ROLES.includes(role)) return { required, optional: {} };
  return {
    required,
    optional: { 'retention.ms': encodeRetention(retentionMs), 'retention.bytes': UNLIMITED_RETENTION },
  };
}

export interface ExistingTopic {
  configs: Readonly<Record<string, string>>;
  replicationFactor: number;
  brokerCount: number;
}

/** How an existing topic departs from `settings` or risks data. Each sentence continues "Topic NAME ...". */
export function diagnoseTopic(role: TopicRole, topic: ExistingTopic, settings: TopicSettings): string[] {
  const { configs, replicationFactor, brokerCount } = topic;
  const findings: string[] = [];
  const checkConfig = (name: string, expected: string | number, consequence: string): void => {
    if (name in configs && configs[name] !== `${expected}`)
      findings.push(`has ${name}=${configs[name]}, ${consequence}. Set it to ${expected} with kafka-configs.sh.`);
  };

  for (const [name, expected] of Object.entries(REQUIRED_CONFIGS[role]))
    checkConfig(name, expected, 'with which Contrail can lose or misread records');
  if (RETAINED_ROLES.includes(role)) {
    const risk = 'so records can expire before the store has them';
    const isShorter = decodeRetention(configs['retention.ms']) < settings.retentionMs;
    const consequence = isShorter ? `${risk} (--topic-retention accepts a limit)` : 'which exceeds --topic-retention';
    checkConfig('retention.ms', encodeRetention(settings.retentionMs), consequence);
    checkConfig('retention.bytes', UNLIMITED_RETENTION, risk);
  }
  checkConfig('unclean.leader.election.enable', 'false', 'so an election can lose acknowledged records');

  // With fewer than three replicas, a minimum of two would stop writes whenever one broker is down.
  const minInsyncReplicas = settings.minInsyncReplicas ?? (replicationFactor >= 3 ? 2 : 1);
  if (Number(configs['min.insync.replicas']) < minInsyncReplicas)
    checkConfig('min.insync.replicas', minInsyncReplicas, 'so acknowledged records may be on too few brokers');
  const minReplicationFactor = settings.replicationFactor ?? Math.min(brokerCount, 2);
  if (replicationFactor < minReplicationFactor) {
    findings.push(
      `has a replication factor of ${replicationFactor}. Raise it to at least ${minReplicationFactor} with kafka-reassign-partitions.sh.`,
    );
  }
  return findings;
}

export function decodeRetention(config: string | undefined): number {
  return Number(config) >= 0 ? Number(config) : Infinity;
}

function encodeRetention(retentionMs: number): number {
  return retentionMs === Infinity ? UNLIMITED_RETENTION : retentionMs;
}
