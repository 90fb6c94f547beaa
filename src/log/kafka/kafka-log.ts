import { setMaxListeners } from 'node:events';
import type { Logger } from 'pino';
import { ContrailError } from '../../model/contrail-error.js';
import { MINUTE_MS, type Period } from '../../model/period.js';
import type { Appended, Extent, Log, OpenTransformer, TailBatch, TailStart } from '../log.js';
import { pause } from '../pause.js';
import type { Origin, RawEntry, RawRecord } from '../raw-record.js';
import { patiently } from './client/patiently.js';
import { SessionPool } from './client/session-pool.js';
import { type Cluster, Session } from './client/session.js';
import { Topic } from './client/topic.js';
import { ControlTopic } from './control-topic.js';
import { EnrichedTopic } from './enriched-topic.js';
import { Health } from './health.js';
import { RawAppender } from './raw-appender.js';
import { type OffsetRange, readRange } from './read-range.js';
import { recordedSpan } from './recorded-span.js';
import { Tail } from './tail.js';
import { TopicMonitor } from './topic-monitor.js';
import type { TopicSettings } from './topic-settings.js';
import { type TopicNames, Topics } from './topics.js';
import { committedOffsets, groupIdOf } from './transform/committed-offsets.js';
import type { PassOn } from './transform/partition-transform.js';
import { TransformProcess } from './transform/transform-process.js';

const CHECK_EVERY_MS = 1000;
const TOPIC_CHECK_INTERVAL_MS = 10 * MINUTE_MS;
/** How long closing waits for the transform to commit. To be cut off loses nothing. */
const DRAIN_MS = 8000;

const RECREATED = 'The enriched topic was recreated, and the transform is holding. Run contrail supervisor reset.';

/** The log on Kafka. It connects when it is first used, so it can be made while Kafka is away. */
export class KafkaLog implements Log {
  readonly control: ControlTopic;
  readonly enriched: EnrichedTopic;
  private readonly topics: Topics;
  private readonly appender: RawAppender;
  private readonly health: Health;
  /** Small requests, which the transform waits for, do not queue behind the bulk of reads. */
  private readonly sessions: Record<'small' | 'bulk', Session>;
  private readonly producePool: SessionPool;
  private readonly stopping = new AbortController();
  private readonly closed = new AbortController();
  private transforming: Promise<void> | undefined;
  private checking: Promise<void> | undefined;
  private checked: string | null = 'Kafka has not answered yet.';

  constructor(
    private readonly cluster: Cluster,
    names: TopicNames,
    topicSettings: TopicSettings,
    private readonly passOn: PassOn,
    private readonly logger: Logger,
  ) {
    setMaxListeners(0, this.stopping.signal, this.closed.signal);
    const { small, bulk } = (this.sessions = { small: new Session(cluster), bulk: new Session(cluster) });
    this.health = new Health(logger);
    this.topics = new Topics(names, topicSettings, small, logger);
    this.control = new ControlTopic(this.topics, small);
    this.enriched = new EnrichedTopic(this.topics, this.control, bulk);
    this.producePool = new SessionPool(cluster);
    this.appender = new RawAppender(this.topics, this.control, bulk, this.producePool);
  }

  async append(entries: readonly RawEntry[], origin?: Origin): Promise<Appended> {
    if (origin) return { storedCount: await this.appender.appendFrom(origin, entries), messages: null };
    await this.appender.append(entries);
    return { storedCount: entries.length, messages: null };
  }

  extent(recorded?: Period): Promise<Extent> {
    const { bulk } = this.sessions;
    const spanOf = async (raw: Topic, partition: number): Promise<OffsetRange> => {
      if (recorded) return recordedSpan(bulk, raw, partition, recorded);
      const firstOffset = await raw.firstOffset(bulk, partition);
      return { partition, firstOffset, endOffset: await raw.endOffset(bulk, partition) };
    };
    return patiently(async () => {
      const raw = await this.describeRaw();
      const committed = await committedOffsets(bulk, groupIdOf(this.topics.names), raw);
      const partitions = raw.partitions.map(async (partition) => ({
        ...(await spanOf(raw, partition)),
        transformedOffset: committed[partition]?.offset ?? (await raw.firstOffset(bulk, partition)),
      }));
      return { topic: raw.name, epoch: raw.epoch, partitions: await Promise.all(partitions) };
    });
  }

  async *readRaw(partition: number, firstOffset: number, endOffset: number): AsyncIterable<RawRecord[]> {
    yield* readRange(this.sessions.bulk, await this.describeRaw(), { partition, firstOffset, endOffset });
  }

  async *tail(start: TailStart, signal: AbortSignal): AsyncIterable<TailBatch> {
    const tail = new Tail(this.cluster, this.topics, this.health, this.logger);
    yield* tail.follow(start, AbortSignal.any([signal, this.stopping.signal]));
  }

  async startTransform(open: OpenTransformer): Promise<void> {
    const { cluster, topics, control, enriched, passOn, health, logger } = this;
    const signals = { stopping: this.stopping.signal, closed: this.closed.signal };
    this.checking ??= this.keepChecking();
    const surroundings = { cluster, topics, control, enriched, passOn, health, logger, ...signals };
    this.transforming ??= new TransformProcess(open, surroundings).run();
  }

  /** Checking starts with the first call, so a command that only appends needs no right to the other topics. */
  problems(): string[] {
    this.checking ??= this.keepChecking();
    return [...new Set([...(this.checked ? [this.checked] : []), ...this.health.problems()])];
  }

  async close(): Promise<void> {
    this.stopping.abort();
    await Promise.race([this.transforming, pause(DRAIN_MS, this.closed.signal)]);
    this.closed.abort();
    for (const session of Object.values(this.sessions)) session.close();
    this.producePool.close();
    await Promise.all([this.transforming, this.checking]);
  }

  /** Reading creates no topic: an audit of a misspelt one must fail, not balance. */
  private describeRaw(): Promise<Topic> {
    return Topic.describe(this.sessions.bulk, this.topics.names.raw);
  }

  private keepChecking(): Promise<void> {
    const { signal } = this.stopping;
    const monitor = new TopicMonitor(this.topics, this.sessions.bulk, () => this.extent(), this.logger);
    let topicCheckAtMs = 0;
    return this.health.repeat('The check of Kafka', signal, async (activity) => {
      try {
        await Promise.all([this.topics.get('raw'), this.topics.get('quality')]);
        const { recreated } = await this.enriched.state();
        if (recreated && this.checked !== RECREATED) this.logger.error(RECREATED);
        this.checked = recreated ? RECREATED : null;
      } catch (error) {
        if (error instanceof ContrailError) this.checked = error.message;
        throw error;
      }
      activity.progressed();
      if (performance.now() >= topicCheckAtMs) {
        topicCheckAtMs = Infinity;
        // It only logs, so neither its duration nor its failure affects readiness.
        void monitor.checkTopics().then(
          () => (topicCheckAtMs = performance.now() + TOPIC_CHECK_INTERVAL_MS),
          (err: unknown) => {
            topicCheckAtMs = 0;
            this.logger.debug({ err }, "The check of the topics' settings failed, and will be retried");
          },
        );
      }
      await pause(CHECK_EVERY_MS, signal);
    });
  }
}
