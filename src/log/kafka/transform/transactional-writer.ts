import type { Broker, Producer } from '../client/broker.js';
import { KafkaError } from '../client/kafka-error.js';
import { patiently } from '../client/patiently.js';
import type { Session } from '../client/session.js';
import { Topic } from '../client/topic.js';
import { BatchBuilder } from '../wire/batch-builder.js';
import type { Address } from '../wire/metadata-request.js';
import { epochsOf } from './committed-offsets.js';

/** An open transaction holds up every reader of its partitions until then, if no process takes over. */
const TRANSACTION_TIMEOUT_MS = 10_000;

const OUTPUTS = ['json', 'quality'] as const;
export type Output = (typeof OUTPUTS)[number];

export interface Route {
  groupId: string;
  partition: number;
  raw: Topic;
  json: Topic;
  quality: Topic;
}

/** Writes one raw partition's results and its offset together. After any failure it must be replaced. */
export class TransactionalWriter {
  readonly json = new BatchBuilder();
  readonly quality = new BatchBuilder();
  private readonly sequences = { json: 0, quality: 0 };
  /** The outputs that the open transaction has written to. */
  private readonly enlisted = new Set<Output>();

  private constructor(
    private readonly session: Session,
    private readonly route: Route,
    private readonly producer: Producer,
    private readonly coordinators: Record<'transaction' | 'group', Address>,
  ) {}

  /** Once this resolves, the partition's earlier writer can commit no more. */
  static open(session: Session, route: Route): Promise<TransactionalWriter> {
    const transactionalId = `${route.groupId}-${route.partition}`;
    return patiently(async () => {
      const transaction = await session.coordinator('transaction', transactionalId);
      const group = await session.coordinator('group', route.groupId);
      const { producerId, producerEpoch } = await session
        .to(transaction)
        .call((broker) => broker.initProducerId({ transactionalId, transactionTimeout: TRANSACTION_TIMEOUT_MS }));
      const producer = { transactionalId, producerId: Number(producerId), producerEpoch };
      return new TransactionalWriter(session, route, producer, { transaction, group });
    });
  }

  /**
   * Kafka can call a transaction ended without marking a partition that has no leader just then, as in a restart. Those
   * records would share the fate of the next transaction. They are the right next results however theirs ended, so this
   * commits them.
   */
  async commitLeftovers(): Promise<void> {
    for (const role of OUTPUTS) {
      const { partition, [role]: topic } = this.route;
      const uncommittedEnd = await topic.uncommittedEndOffset(this.session, partition);
      const attempt = async (): Promise<void> => {
        if ((await topic.endOffset(this.session, partition)) >= uncommittedEnd) return;
        await this.enlist(role);
        await this.end(true);
        throw new KafkaError(
          'UNSETTLED',
          false,
          `Another producer's transaction is open on ${topic.name}/${partition}. If it stays, abort it with kafka-transactions.sh.`,
        );
      };
      await patiently(attempt, ({ type }) => type === 'UNSETTLED');
    }
  }

  /** Sends what has been added to the two builders, as part of the open transaction or of a new one. */
  flush(): Promise<void> {
    return this.abortOnFailure(async () => {
      for (const role of OUTPUTS) if (this[role].sizeBytes > 0) await this.produce(role);
    });
  }

  /** Commits what has been added, with the raw offset to go on from. */
  async commit(offset: number): Promise<void> {
    const { producer } = this;
    const { groupId, partition, raw, json } = this.route;
    await this.flush();
    await this.abortOnFailure(async () => {
      await this.ask('transaction', (broker) => broker.addOffsetsToTxn({ ...producer, groupId }));
      const topics = [{ topic: raw.name, partitions: [{ partition, offset, metadata: epochsOf(this.route) }] }];
      await this.ask('group', (broker) => broker.txnOffsetCommit({ ...producer, groupId, topics }));
      // Records are sent to a topic by its name, which may have come to mean another.
      if ((await Topic.describe(this.session, json.name)).epoch !== json.epoch) throw new KafkaError('RECREATED', true);
    });
    await this.end(true);
  }

  private async abortOnFailure(work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      // Should this fail too, the next writer aborts the transaction, or its timeout does.
      await this.end(false).catch(() => {});
      throw error;
    }
  }

  private async enlist(role: Output): Promise<void> {
    const topics = [{ topic: this.route[role].name, partitions: [this.route.partition] }];
    await this.ask('transaction', (broker) => broker.addPartitionsToTxn({ ...this.producer, topics }));
    this.enlisted.add(role);
  }

  private async produce(role: Output): Promise<void> {
    const { partition, [role]: topic } = this.route;
    if (!this.enlisted.has(role)) await this.enlist(role);
    for (const batch of this[role].seal({ ...this.producer, sequence: this.sequences[role] })) {
      await topic.produce(this.session, partition, batch, this.producer.transactionalId);
      this.sequences[role] += batch.recordCount;
    }
  }

  private async end(transactionResult: boolean): Promise<void> {
    this.enlisted.clear();
    await this.ask('transaction', (broker) => broker.endTxn({ ...this.producer, transactionResult }));
  }

  /** A commit is acknowledged before its markers are written, and until they are the next transaction is refused. */
  private ask(coordinator: 'transaction' | 'group', ask: (broker: Broker) => Promise<unknown>): Promise<unknown> {
    return patiently(
      () => this.session.to(this.coordinators[coordinator]).call(ask),
      ({ type }) => type === 'CONCURRENT_TRANSACTIONS',
    );
  }
}
