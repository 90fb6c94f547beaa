import type { Journal, RawEntry } from '../raw-record.js';
import { mergeRanges, missingFrom, type SequenceRanges } from '../sequence-ranges.js';
import { KafkaError } from './client/kafka-error.js';
import { patiently } from './client/patiently.js';
import type { SessionPool } from './client/session-pool.js';
import { partitionEntries } from './partition-entries.js';
import type { Topics } from './topics.js';

/** The broker has rejected the batch for its content, so no attempt to send it was appended. */
const VALIDATION_ERRORS = ['INVALID_TIMESTAMP', 'INVALID_RECORD', 'MESSAGE_TOO_LARGE', 'RECORD_LIST_TOO_LARGE'];
/** The batch is not stored, and the broker does not expect its sequence number: retention or truncation removed the state. */
const PRODUCER_STATE_ERRORS = ['OUT_OF_ORDER_SEQUENCE_NUMBER', 'UNKNOWN_PRODUCER_ID', 'INVALID_PRODUCER_EPOCH'];

interface ProducerState {
  topicEpoch: string;
  producerId: number;
  producerEpoch: number;
  /** By partition. */
  nextSequences: number[];
}

interface PendingBatch {
  topicEpoch: string;
  partition: number;
  /** Includes the producer id and the sequence number, so any process can send it again. */
  bytes: Buffer;
  lineNumbers: number[];
}

/** The journal's value. It is stored in spools, so its property names are a file format. */
interface Progress {
  source: string;
  stored: SequenceRanges;
  pending: (Omit<PendingBatch, 'bytes'> & { base64: string }) | null;
}

/**
 * Writes one source's numbered lines to the raw topic, each once, however retries split or join them. The broker
 * recognizes a repeated batch by its producer id, so this needs only the Write permission. Calls must not overlap.
 */
export class IdempotentProducer {
  private state: ProducerState | null = null;
  /** Sent without an acknowledgement, so it may be stored. Only an identical batch is deduplicated. */
  private pending: PendingBatch | null = null;
  private stored: SequenceRanges = [];
  /** The line numbers of acknowledged batches that `stored` does not include yet. Most are never needed singly. */
  private acknowledged: number[][] = [];

  constructor(
    private readonly topics: Topics,
    private readonly pool: SessionPool,
    private readonly origin?: { source: string; journal: Journal },
  ) {
    const progress = origin?.journal.read<Progress>();
    if (!progress || progress.source !== origin?.source) return;
    this.stored = progress.stored;
    if (!progress.pending) return;
    const { base64, ...pending } = progress.pending;
    this.pending = { ...pending, bytes: Buffer.from(base64, 'base64') };
  }

  /** The entries are numbered from `firstNumber`, by default after all earlier ones. Returns how many were new. */
  async send(entries: readonly RawEntry[], firstNumber = this.stored.at(-1)?.[1] ?? 0): Promise<number> {
    const endNumber = firstNumber + entries.length;
    await this.resolvePending();
    let sentCount = 0;
    await patiently(
      async () => {
        const state = await this.getState();
        const { topicEpoch, nextSequences } = state;
        const missingNumbers = [...missingFrom(this.getStored(), firstNumber, endNumber)];
        const missingEntries = missingNumbers.map((number) => entries[number - firstNumber]);
        for (const { partition, builder, indexes } of partitionEntries(nextSequences.length, missingEntries)) {
          for (const { bytes, recordCount } of builder.seal({ ...state, sequence: nextSequences[partition] })) {
            const lineNumbers = indexes.splice(0, recordCount).map((index) => missingNumbers[index]);
            this.pending = { topicEpoch, partition, bytes, lineNumbers };
            this.writeJournal();
            await this.sendPending(this.pending);
            sentCount += recordCount;
          }
        }
      },
      ({ type }) => PRODUCER_STATE_ERRORS.includes(type),
    );
    this.stored = mergeRanges([...this.stored, [firstNumber, endNumber]]);
    this.acknowledged = [];
    this.writeJournal();
    return sentCount;
  }

  /** Resolves once the batch that a failure left pending is either acknowledged or known not to be stored. */
  private async resolvePending(): Promise<void> {
    try {
      if (this.pending) await this.sendPending(this.pending);
    } catch (error) {
      if (this.pending) throw error;
    }
  }

  private async sendPending({ topicEpoch, partition, bytes, lineNumbers }: PendingBatch): Promise<void> {
    const batch = { bytes, recordCount: lineNumbers.length };
    try {
      await this.topics.use('raw', (raw) => {
        if (raw.epoch !== topicEpoch) throw new KafkaError('UNKNOWN_PRODUCER_ID', false);
        return this.pool.withSession((session) => raw.produce(session, partition, batch));
      });
    } catch (error) {
      if (KafkaError.is(error, ...PRODUCER_STATE_ERRORS)) this.state = null;
      if (KafkaError.is(error, ...PRODUCER_STATE_ERRORS, ...VALIDATION_ERRORS)) this.pending = null;
      if (!KafkaError.is(error, 'DUPLICATE_SEQUENCE_NUMBER')) throw error;
    }
    this.pending = null;
    this.acknowledged.push(lineNumbers);
    // A batch from the journal has another process's producer id, and is resolved before this one has any.
    if (this.state) this.state.nextSequences[partition] += batch.recordCount;
  }

  private getStored(): SequenceRanges {
    const ranges = this.acknowledged
      .splice(0)
      .flatMap((numbers) => numbers.map((number) => [number, number + 1] as const));
    return (this.stored = mergeRanges([...this.stored, ...ranges]));
  }

  private writeJournal(): void {
    const { origin } = this;
    origin?.journal.write((): Progress => {
      const progress = { source: origin.source, stored: this.getStored() };
      if (!this.pending) return { ...progress, pending: null };
      const { bytes, ...pending } = this.pending;
      return { ...progress, pending: { ...pending, base64: bytes.toString('base64') } };
    });
  }

  private getState(): Promise<ProducerState> {
    return this.topics.use('raw', async ({ epoch, partitions }) => {
      if (this.state?.topicEpoch !== epoch) {
        const identity = await this.pool.withSession((session) => session.createProducerId());
        this.state = { ...identity, topicEpoch: epoch, nextSequences: [] };
      }
      const { state } = this;
      state.nextSequences = partitions.map((partition) => state.nextSequences[partition] ?? 0);
      return state;
    });
  }
}
