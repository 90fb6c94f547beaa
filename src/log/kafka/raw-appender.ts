import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { ContrailError } from '../../model/contrail-error.js';
import { type Journal, type Origin, type RawEntry, SEQUENCE_HEADER, SOURCE_HEADER } from '../raw-record.js';
import { mergeRanges, missingFrom, type SequenceRanges } from '../sequence-ranges.js';
import { KafkaError } from './client/kafka-error.js';
import type { SessionPool } from './client/session-pool.js';
import type { Session } from './client/session.js';
import type { Topic } from './client/topic.js';
import type { ControlTopic } from './control-topic.js';
import { IdempotentProducer } from './idempotent-producer.js';
import { partitionEntries } from './partition-entries.js';
import { readRange } from './read-range.js';
import type { Topics } from './topics.js';

/** Says that a process is about to write for a source, and where the raw topic ended before it did. */
interface Claim {
  atMs: number;
  epoch: string;
  endOffsets: number[];
}

/** After this long, a claim's writer has died or given up, and what it sent has arrived or never will. */
const CLAIM_MS = 10_000;
/** A writer sends nothing under a claim older than this. */
const SEND_WITHIN_MS = CLAIM_MS / 2;
const MAX_YIELD_MS = 300;

/** The control keys that hold the stored sequence numbers of sources that are a single request. */
const REQUEST_PREFIX = 'request/';
/** Older requests are forgotten, as on the embedded store. */
const MAX_REQUEST_KEYS = 100_000;

/**
 * Writes to the raw topic, never in a transaction, since an open one would hold up every receiver's lines. A source's
 * stored sequence numbers are noted in the control topic after each write, and a claim before it. A claim that was
 * left behind tells where to look for what its writer managed to send.
 */
export class RawAppender {
  /** The last append of each source that has one under way. */
  private readonly queues = new Map<string, Promise<number>>();
  /** Kept, so that compaction has few keys; but changed after a failure, whose claim must stay. */
  private claimant = randomUUID();
  private readonly idleProducers: IdempotentProducer[] = [];
  private readonly producersBySource = new Map<string, IdempotentProducer>();

  constructor(
    private readonly topics: Topics,
    private readonly control: ControlTopic,
    private readonly session: Session,
    private readonly producePool: SessionPool,
  ) {}

  /** Its own retries store nothing twice. A failure may leave any of the entries stored. */
  async append(entries: readonly RawEntry[]): Promise<void> {
    const producer = this.idleProducers.pop() ?? new IdempotentProducer(this.topics, this.producePool);
    await producer.send(entries);
    // A producer that failed is discarded, or it would send its pending batch with another caller's entries.
    this.idleProducers.push(producer);
  }

  /** Exactly once, and in the order of the calls: those that wait behind a failure fail too. Counts the new entries. */
  appendFrom(origin: Origin, entries: readonly RawEntry[]): Promise<number> {
    const appending: Promise<number> = Promise.resolve(this.queues.get(origin.source))
      .then(() =>
        origin.journal ? this.appendJournaled(origin, origin.journal, entries) : this.appendNew(origin, entries),
      )
      .catch((error: unknown) => {
        this.claimant = randomUUID();
        throw error;
      })
      .finally(() => this.queues.get(origin.source) === appending && this.queues.delete(origin.source));
    this.queues.set(origin.source, appending);
    return appending;
  }

  private appendJournaled(
    { source, firstSequence }: Origin,
    journal: Journal,
    entries: readonly RawEntry[],
  ): Promise<number> {
    return this.producersBySource
      .getOrInsertComputed(source, () => new IdempotentProducer(this.topics, this.producePool, { source, journal }))
      .send(entries, firstSequence);
  }

  private async appendNew(origin: Origin, entries: readonly RawEntry[]): Promise<number> {
    const prefix = `source/${encodeURIComponent(origin.source)}/`;
    const storedKey = origin.single ? REQUEST_PREFIX + origin.source : `${prefix}stored`;
    const endSequence = origin.firstSequence + entries.length;
    const known = (await this.control.get<SequenceRanges>(storedKey)) ?? [];
    if (missingFrom(known, origin.firstSequence, endSequence).next().done) return 0;

    const { key, claim, raw, abandoned } = await this.claim(`${prefix}claim/`);
    let stored = (await this.control.get<SequenceRanges>(storedKey)) ?? [];
    if (abandoned.length > 0) {
      await this.waitForReplication();
      for (const [, other] of abandoned) stored = mergeRanges([...stored, ...(await this.find(raw, origin, other))]);
      // Looking can outlast the claim, so what was found is noted, and the write starts afresh.
      await this.control.setAll([[storedKey, stored], ...abandoned.map(([key]) => [key, null] as const), [key, null]]);
      return this.appendNew(origin, entries);
    }

    const source = { key: SOURCE_HEADER, value: Buffer.from(origin.source) };
    const fresh = Array.from(missingFrom(stored, origin.firstSequence, endSequence), (sequence) => {
      const entry = entries[sequence - origin.firstSequence];
      return {
        ...entry,
        headers: [...entry.headers, source, { key: SEQUENCE_HEADER, value: Buffer.from(`${sequence}`) }],
      };
    });
    for (const { partition, builder } of partitionEntries(raw.partitions.length, fresh)) {
      for (const batch of builder.seal()) {
        await this.producePool.withSession(async (session) => {
          // Connecting can take seconds, so it precedes the check.
          await session.to(raw.leaders[partition]).waitUntilConnected();
          if (Date.now() - claim.atMs > SEND_WITHIN_MS) {
            const message = `Kafka took over ${SEND_WITHIN_MS} ms to store part of the batch. Retry the batch.`;
            throw new ContrailError('UNAVAILABLE', message);
          }
          await raw.produce(session, partition, batch);
        });
      }
    }
    // Another process may have taken over an expired claim, and stored more.
    if (Date.now() - claim.atMs > SEND_WITHIN_MS) stored = (await this.control.get<SequenceRanges>(storedKey)) ?? [];
    const evictedKeys = origin.single ? this.control.getOldestKeys(REQUEST_PREFIX, MAX_REQUEST_KEYS) : [];
    await this.control.setAll([
      ...evictedKeys.map((evictedKey) => [evictedKey, null] as const),
      [storedKey, mergeRanges([...stored, [origin.firstSequence, endSequence]])],
      [key, null],
    ]);
    return fresh.length;
  }

  /** Of two that claim at once, at least one sees the other's claim, and yields. */
  private async claim(
    prefix: string,
  ): Promise<{ key: string; claim: Claim; raw: Topic; abandoned: [string, Claim][] }> {
    const key = prefix + this.claimant;
    const isLive = ([, { atMs }]: [string, Claim]): boolean => Math.abs(Date.now() - atMs) < CLAIM_MS;
    for (;;) {
      const { raw, endOffsets } = await this.topics.use('raw', async (raw) => ({
        raw,
        endOffsets: await Promise.all(raw.partitions.map((partition) => raw.endOffset(this.session, partition))),
      }));
      const claim = { atMs: Date.now(), epoch: raw.epoch, endOffsets };
      await this.control.set(key, claim);
      const others = (await this.control.list<Claim>(prefix)).filter(([other]) => other !== key);
      if (!others.some(isLive)) return { key, claim, raw, abandoned: others };
      await this.control.set(key, null);
      do await sleep(Math.random() * MAX_YIELD_MS);
      while ((await this.control.list<Claim>(prefix)).some(isLive));
    }
  }

  /**
   * A produce request can fail after the leader has appended its batch, which then stays above the high watermark and
   * invisible to `find`. This waits until every such batch is either readable or truncated by a new leader.
   */
  private async waitForReplication(): Promise<void> {
    const targets: { leaderEpoch: number; offset: number }[] = [];
    await this.topics.use('raw', async (raw) => {
      for (const partition of raw.partitions) {
        const leaderEpoch = raw.leaderEpochs[partition];
        if (targets[partition]?.leaderEpoch !== leaderEpoch) {
          targets[partition] = { leaderEpoch, offset: await raw.getLogEndOffset(this.session, partition) };
        }
        if ((await raw.endOffset(this.session, partition)) < targets[partition].offset) {
          const message = `Kafka has not yet replicated an earlier write to partition ${partition}. Retry the batch.`;
          throw new KafkaError('NOT_REPLICATED', true, message);
        }
      }
    });
  }

  private async find(raw: Topic, { source }: Origin, claim: Claim): Promise<SequenceRanges> {
    if (claim.epoch !== raw.epoch) return [];
    const found: [number, number][] = [];
    for (const [partition, firstOffset] of claim.endOffsets.entries()) {
      for await (const records of readRange(this.session, raw, { partition, firstOffset, endOffset: Infinity })) {
        for (const { headers } of records) {
          const valueOf = (name: string) => headers.findLast(({ key }) => key === name)?.value?.toString();
          if (valueOf(SOURCE_HEADER) !== source) continue;
          const sequence = Number(valueOf(SEQUENCE_HEADER));
          if (Number.isSafeInteger(sequence)) found.push([sequence, sequence + 1]);
        }
      }
    }
    return found;
  }
}
