import { readFileSync } from 'node:fs';
import { InvalidArgumentError, type Option } from 'commander';
import type { Logger } from 'pino';
import { boundedEnvelope } from '../../ingest/transform/bounded-envelope.js';
import type { Security } from '../log/kafka/client/connection.js';
import type { KafkaLog } from '../log/kafka/kafka-log.js';
import type { TopicSettings } from '../log/kafka/topic-settings.js';
import { DAY_MS } from '../model/period.js';
import { parseHostAndPort } from './parse-host-and-port.js';
import { badSetting, setting, switchSetting, wholeNumber } from './setting.js';

export interface KafkaSettings {
  /** Each as HOST:PORT. */
  kafka?: string[];
  rawTopic: string;
  jsonTopic: string;
  qualityTopic: string;
  controlTopic: string;
  replicationFactor?: number;
  minInsyncReplicas?: number;
  /** In days. */
  topicRetention?: number;
  /** The store's, in days, on the commands that have it. */
  retention?: number;
  kafkaTls?: boolean;
  kafkaCaFile?: string;
  kafkaSasl?: 'plain' | 'scram-sha-256' | 'scram-sha-512';
  kafkaUsername?: string;
  kafkaPassword?: string;
}

/** The protocol's limit. */
const MAX_REPLICAS = 2 ** 15 - 1;
const MAX_RETENTION_DAYS = 36_500;

export const kafkaSettings: readonly Option[] = [
  setting('--kafka <brokers>', 'Kafka brokers, as HOST:PORT[,HOST:PORT...]', brokerList),
  setting('--raw-topic <name>', "the topic of receivers' lines", topicName).default('adsb-raw'),
  setting('--json-topic <name>', 'the topic of enriched records', topicName).default('adsb-json'),
  setting('--quality-topic <name>', 'the topic of verdicts on failed checks', topicName).default('adsb-quality'),
  setting('--control-topic <name>', 'the compacted topic that processes share', topicName).default('contrail-control'),
  setting('--replication-factor <count>', "of new topics (default: the cluster's)", wholeNumber(1, MAX_REPLICAS)),
  setting('--min-insync-replicas <count>', "of new topics (default: the cluster's)", wholeNumber(1, MAX_REPLICAS)),
  setting(
    '--topic-retention <days>',
    'of new raw and enriched topics (default: --retention, or else unlimited)',
    wholeNumber(1, MAX_RETENTION_DAYS),
  ),
  switchSetting('--kafka-tls', 'connect to Kafka with TLS'),
  setting('--kafka-ca-file <path>', 'trust these PEM certificates for Kafka; implies --kafka-tls'),
  setting('--kafka-sasl <mechanism>', 'log in to Kafka').choices(['plain', 'scram-sha-256', 'scram-sha-512']),
  setting('--kafka-username <name>', 'the user for --kafka-sasl'),
  setting('--kafka-password <password>', 'its password; prefer the variable, which other users cannot see'),
];

/** Checks the settings, but does not wait for Kafka. */
export async function openKafkaLog(settings: KafkaSettings, logger: Logger): Promise<KafkaLog> {
  if (!settings.kafka) throw badSetting('Give the brokers with --kafka.');
  const { rawTopic: raw, jsonTopic: json, qualityTopic: quality, controlTopic: control } = settings;
  if (new Set([raw, json, quality, control]).size < 4) {
    throw badSetting('--raw-topic, --json-topic, --quality-topic and --control-topic must name four different topics.');
  }
  const brokers = settings.kafka.map((broker) => parseHostAndPort(broker)!);
  const cluster = { brokers, tls: tlsOf(settings), sasl: saslOf(settings) };
  const topicSettings = getTopicSettings(settings);
  const { KafkaLog } = await import('../log/kafka/kafka-log.js');
  return new KafkaLog(cluster, { raw, json, quality, control }, topicSettings, boundedEnvelope, logger);
}

function getTopicSettings(settings: KafkaSettings): TopicSettings {
  const { replicationFactor, minInsyncReplicas, topicRetention, retention } = settings;
  if (replicationFactor && minInsyncReplicas && minInsyncReplicas > replicationFactor) {
    throw badSetting(`--min-insync-replicas ${minInsyncReplicas} exceeds --replication-factor ${replicationFactor}.`);
  }
  return { replicationFactor, minInsyncReplicas, retentionMs: (topicRetention ?? retention ?? Infinity) * DAY_MS };
}

function tlsOf({ kafkaTls, kafkaCaFile }: KafkaSettings): Security['tls'] {
  if (!kafkaCaFile) return kafkaTls ? {} : null;
  try {
    return { ca: readFileSync(kafkaCaFile) };
  } catch (error) {
    throw badSetting(`--kafka-ca-file cannot be read: ${(error as Error).message}`);
  }
}

function saslOf({
  kafkaSasl: mechanism,
  kafkaUsername: username,
  kafkaPassword: password,
}: KafkaSettings): Security['sasl'] {
  if (mechanism && username && password) return { mechanism, username, password };
  if (!mechanism && !username && !password) return null;
  throw badSetting('--kafka-sasl, --kafka-username and --kafka-password go together: give all three.');
}

export function brokerList(text: string): string[] {
  const brokers = text.split(',').map((broker) => broker.trim());
  if (brokers.every(parseHostAndPort)) return brokers;
  throw new InvalidArgumentError('Give HOST:PORT, or several with commas between them.');
}

function topicName(text: string): string {
  if (/^[\w.-]{1,200}$/.test(text)) return text;
  throw new InvalidArgumentError('Give up to 200 letters, digits, dots, hyphens and underscores.');
}
