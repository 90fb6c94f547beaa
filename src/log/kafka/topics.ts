import type { Logger } from 'pino';
import { KafkaError } from './client/kafka-error.js';
import { patiently } from './client/patiently.js';
import type { Session } from './client/session.js';
import { Topic } from './client/topic.js';
import { buildTopicConfigs, type TopicRole, type TopicSettings } from './topic-settings.js';
import { buildCreateTopicRequest, CLUSTER_DEFAULT, type TopicSpecification } from './wire/create-topic-request.js';

export type TopicNames = Readonly<Record<TopicRole, string>>;

/** Each is worth one core of the transform, and costs a transaction per commit. More can be added at any time. */
const RAW_PARTITIONS = 3;
/** For a cluster whose default replication factor is Kafka's own, 1: the first that it has enough brokers for. */
const FALLBACK_REPLICATION_FACTORS = [3, 2];

/** How long an added partition or a recreated topic can go unnoticed. */
const DESCRIPTION_MAX_AGE_MS = 1000;
/** Whoever deletes a topic under a running process gets this long to create it with settings of their own. */
const RECREATE_AFTER_MS = 30_000;

/** The four topics: describes them, and creates the missing ones. One that exists only ever gains partitions. */
export class Topics {
  private readonly described = new Map<TopicRole, { topic: Topic; atMs: number }>();
  private readonly missingSinceMs = new Map<TopicRole, number>();

  constructor(
    readonly names: TopicNames,
    readonly settings: TopicSettings,
    private readonly session: Session,
    private readonly logger: Logger,
  ) {}

  /** Runs `work` on a topic, and again on a new description of it if a leader has moved. */
  use<Result>(role: TopicRole, work: (topic: Topic) => Promise<Result>): Promise<Result> {
    let maxAgeMs = DESCRIPTION_MAX_AGE_MS;
    return patiently(async () => {
      const described = this.get(role, maxAgeMs);
      maxAgeMs = 0;
      return work(await described);
    });
  }

  async get(role: TopicRole, maxAgeMs = DESCRIPTION_MAX_AGE_MS): Promise<Topic> {
    const atMs = performance.now();
    const known = this.described.get(role);
    if (known && atMs - known.atMs < maxAgeMs) return known.topic;
    const topic = await Topic.describe(this.session, this.names[role]).catch((error: unknown) => {
      if (!KafkaError.is(error, 'NO_TOPIC')) throw error;
      if (!this.missingSinceMs.has(role)) this.missingSinceMs.set(role, atMs);
      if (known && atMs - this.missingSinceMs.get(role)! < RECREATE_AFTER_MS) throw error;
      return this.create(role);
    });
    this.missingSinceMs.delete(role);
    this.described.set(role, { topic, atMs });
    return topic;
  }

  /** Raw partition n is written to partition n of each output, so that each has one writer. */
  async growOutputs(): Promise<void> {
    const count = (await this.get('raw')).partitions.length;
    for (const role of ['json', 'quality'] as const) {
      const { name, partitions } = await this.get(role);
      if (partitions.length >= count) continue;
      const { controller } = await this.session.metadata(name);
      await this.session
        .to(controller)
        .call((broker) => broker.createPartitions({ topicPartitions: [{ topic: name, count }] }))
        .then(() => this.logger.info({ topic: name, partitionCount: count }, 'Added partitions'))
        .catch(unlessDoneByAnother('INVALID_PARTITIONS'));
      await this.get(role, 0);
    }
  }

  private async create(role: TopicRole): Promise<Topic> {
    const topic = this.names[role];
    const { required, optional } = buildTopicConfigs(role, this.settings);
    const base = { name: topic, partitionCount: await this.partitionCountFor(role), configs: required };
    const createWith = async (replicationFactor: number, configs: TopicSpecification['configs']): Promise<void> => {
      await this.requestCreation({ ...base, replicationFactor, configs }, false);
      this.logger.info({ topic, configs }, 'Created a topic');
    };
    try {
      const replicationFactor = this.settings.replicationFactor ?? (await this.chooseReplicationFactor(base));
      await createWith(replicationFactor, { ...required, ...optional }).catch(async (error: unknown) => {
        if (!KafkaError.is(error, 'POLICY_VIOLATION', 'INVALID_CONFIG')) throw error;
        await createWith(replicationFactor, required);
        this.logger.warn(
          { topic, configs: optional, reason: (error as Error).message },
          'Kafka rejected optional configs',
        );
      });
    } catch (error) {
      if (!KafkaError.is(error, 'TOPIC_ALREADY_EXISTS')) throw error;
    }
    return patiently(
      () => Topic.describe(this.session, topic),
      (error) => error.passing || error.type === 'NO_TOPIC',
    );
  }

  /** The controller validates against its registered brokers, so one that is down just now still counts. */
  private async chooseReplicationFactor(base: Omit<TopicSpecification, 'replicationFactor'>): Promise<number> {
    const validate = (replicationFactor: number): Promise<number | null> =>
      this.requestCreation({ ...base, replicationFactor }, true).catch((error: unknown) => {
        if (!KafkaError.is(error, 'INVALID_REPLICATION_FACTOR', 'POLICY_VIOLATION')) throw error;
        return null;
      });
    const defaultFactor = await validate(CLUSTER_DEFAULT);
    // A default that exceeds the broker count fails the creation, until those brokers have registered.
    if (defaultFactor === null || defaultFactor > 1) return CLUSTER_DEFAULT;
    for (const factor of FALLBACK_REPLICATION_FACTORS) if ((await validate(factor)) !== null) return factor;
    return CLUSTER_DEFAULT;
  }

  /** Returns the replication factor in Kafka's response. */
  private async requestCreation(specification: TopicSpecification, validateOnly: boolean): Promise<number> {
    const { controller } = await this.session.metadata(specification.name);
    const response = await this.session.to(controller).send(buildCreateTopicRequest(specification, validateOnly));
    if (!response.errorCode) return response.replicationFactor;
    const { type, passing } = KafkaError.ofCode(response.errorCode);
    throw new KafkaError(
      type,
      passing,
      `Kafka cannot create topic ${specification.name} (${type}): ${response.errorMessage}`,
    );
  }

  private async partitionCountFor(role: TopicRole): Promise<number> {
    if (role === 'control') return 1;
    return role === 'raw' ? RAW_PARTITIONS : (await this.get('raw')).partitions.length;
  }
}

function unlessDoneByAnother(refusal: string): (error: unknown) => void {
  return (error) => {
    if (!KafkaError.is(error, refusal)) throw error;
  };
}
