import type { SealedBatch } from '../wire/batch-builder.js';
import type { RecordSet } from '../wire/decode-records.js';
import { type FetchPosition, fetchRequest, READ_COMMITTED, READ_UNCOMMITTED } from '../wire/fetch-request.js';
import { buildLeaderEpochRequest } from '../wire/leader-epoch-request.js';
import type { Metadata } from '../wire/metadata-request.js';
import { produceRequest } from '../wire/produce-request.js';
import { KafkaError } from './kafka-error.js';
import type { Session } from './session.js';

export interface Fetched extends RecordSet {
  /** The end of the partition's committed records. */
  endOffset: number;
}

/** The times that stand for a partition's two ends. */
const EARLIEST = -2;
const LATEST = -1;

/** A topic as it was when it was described. No request is retried here: after a failure, describe it again. */
export class Topic {
  /** Kafka's id of the topic. */
  readonly epoch: string;
  readonly partitions: readonly number[];
  readonly leaders: Metadata['leaders'];
  readonly leaderEpochs: readonly number[];

  private constructor(
    readonly name: string,
    { topicId, leaders, leaderEpochs }: Metadata,
  ) {
    this.epoch = topicId;
    this.leaders = leaders;
    this.leaderEpochs = leaderEpochs;
    this.partitions = [...leaders.keys()];
  }

  static async describe(session: Session, name: string): Promise<Topic> {
    const metadata = await session.metadata(name);
    if (!metadata.errorCode) return new Topic(name, metadata);
    const error = KafkaError.ofCode(metadata.errorCode, { operation: 'Describe', topic: name });
    if (error.type !== 'UNKNOWN_TOPIC_OR_PARTITION') throw error;
    throw new KafkaError(
      'NO_TOPIC',
      false,
      `Kafka has no topic ${name}. Create it, or start contrail serve, which does.`,
    );
  }

  firstOffset(session: Session, partition: number): Promise<number> {
    return this.listOffset(session, partition, EARLIEST);
  }

  /** One past the last committed record. Unlike a fetch, it fails while a new leader's high watermark still lags. */
  endOffset(session: Session, partition: number): Promise<number> {
    return this.listOffset(session, partition, LATEST);
  }

  /** One past the last record, also of a transaction that is still open. */
  uncommittedEndOffset(session: Session, partition: number): Promise<number> {
    return this.listOffset(session, partition, LATEST, READ_UNCOMMITTED);
  }

  /** One past the last record that the leader has appended, whether or not it is replicated yet. */
  async getLogEndOffset(session: Session, partition: number): Promise<number> {
    const request = buildLeaderEpochRequest(this.name, partition, this.leaderEpochs[partition]);
    const { errorCode, endOffset } = await session.to(this.leaders[partition]).send(request);
    if (errorCode) throw KafkaError.ofCode(errorCode);
    return endOffset;
  }

  /** The first record stamped at or after an instant; the end if there is none. */
  async offsetAt(session: Session, partition: number, timeMs: number): Promise<number> {
    // The end comes first, or a record written between the two requests would be passed over.
    const endOffset = await this.endOffset(session, partition);
    const offset = await this.listOffset(session, partition, Math.max(Math.ceil(timeMs), 0));
    return offset < 0 ? endOffset : offset;
  }

  /** From partitions that have one leader. Waits up to `waitMs` for any of them to have something. */
  async fetch(session: Session, positions: readonly FetchPosition[], waitMs = 0): Promise<Fetched[]> {
    const leader = session.to(this.leaders[positions[0].partition]);
    const answer = await leader.send(fetchRequest(this.epoch, this.leaderEpochs, positions, waitMs));
    const failed = [answer, ...answer.partitions].find(({ errorCode }) => errorCode);
    if (failed) throw KafkaError.ofCode(failed.errorCode, { operation: 'Read', topic: this.name });
    return positions.map(({ partition, offset }) => {
      const fetched = answer.partitions.find((candidate) => candidate.partition === partition);
      // A broker that enforces a quota leaves partitions out.
      const { bytes = Buffer.alloc(0), abortedTransactions = [], stableOffset = Infinity } = fetched ?? {};
      const { name: topic, epoch } = this;
      return { topic, epoch, partition, offset, bytes, abortedTransactions, endOffset: stableOffset };
    });
  }

  /** Resolves once every replica in sync has the batch. */
  async produce(
    session: Session,
    partition: number,
    { bytes }: SealedBatch,
    transactionalId: string | null = null,
  ): Promise<void> {
    const request = produceRequest({ topic: this.name, partition, batch: bytes, transactionalId });
    const errorCode = await session.to(this.leaders[partition]).send(request);
    if (errorCode) throw KafkaError.ofCode(errorCode, { operation: 'Write', topic: this.name });
  }

  private async listOffset(
    session: Session,
    partition: number,
    timestamp: number,
    isolationLevel = READ_COMMITTED,
  ): Promise<number> {
    const request = { isolationLevel, topics: [{ topic: this.name, partitions: [{ partition, timestamp }] }] };
    const { responses } = await session.to(this.leaders[partition]).call((broker) => broker.listOffsets(request));
    return Number(responses[0].partitions[0].offset);
  }
}
