import type { Logger } from 'pino';
import { ContrailError } from '../../model/contrail-error.js';
import { MESSAGE_FIELDS } from '../../model/message-fields.js';
import { LIVE_TIME_SOURCES, type Message } from '../../model/message.js';
import { decodeEnriched, isOurs } from '../enriched-record.js';
import type { TailBatch, TailCursor, TailStart } from '../log.js';
import { pause } from '../pause.js';
import type { RawRecord } from '../raw-record.js';
import { KafkaError } from './client/kafka-error.js';
import { type Cluster, Session } from './client/session.js';
import type { Fetched, Topic } from './client/topic.js';
import { type Health, STALLED_AFTER_MS } from './health.js';
import type { Topics } from './topics.js';
import { decodeRecords } from './wire/decode-records.js';
import type { Address } from './wire/metadata-request.js';

/** A broker answers as soon as it has a record, so this only sets how often an idle tail asks. */
const LONG_POLL_MS = 500;
/** The delay before a failed leader is tried again, and the interval at which the topic's description is checked. */
const RETRY_INTERVAL_MS = 250;
/** The key in `requests` of the request for the topic's description. */
const METADATA_KEY = 'metadata';
/** How long readiness fails after the last sign of a stalled partition, and after the last record of another format. */
const STALL_REPORT_MS = 3000;
const FORMAT_REPORT_MS = 60_000;

/** Quotation marks within a JSON string are escaped, so no line or header can contain this. */
const TIME_SOURCE_PREFIX = Buffer.from(`"${MESSAGE_FIELDS.timeSource.name}":"`);
const QUOTATION_MARK = 0x22;

/** Follows the enriched topic without a consumer group: every reader wants all of it, and keeps its own place. */
export class Tail {
  private readonly session: Session;
  private readonly closed = new AbortController();
  private cursor: TailCursor | null = null;
  /** The end of each partition when it was last fetched; NaN after a failed fetch. */
  private readonly endOffsets: number[] = [];
  private topic: Topic | null = null;
  /** One fetch for each leader, by its address, and one metadata request. None waits for another. */
  private readonly requests = new Map<string, Promise<{ key: string; fetched: Fetched[] }>>();
  /** The partitions whose last fetch failed, and since when they have been failing. */
  private readonly failingSinceMs = new Map<number, number>();
  private hasCaughtUp = false;
  /** Until the tail first catches up, if `start` allows it. */
  private isSkippingImports = false;
  private hasRefused = false;

  constructor(
    cluster: Cluster,
    private readonly topics: Topics,
    private readonly health: Health,
    private readonly logger: Logger,
  ) {
    this.session = new Session(cluster);
  }

  async *follow(start: TailStart, signal: AbortSignal): AsyncGenerator<TailBatch> {
    if ('after' in start && !start.after.offsets.every(Number.isSafeInteger)) throw expired();
    this.isSkippingImports = 'liveOnly' in start;
    const close = (): void => {
      this.closed.abort();
      this.session.close();
    };
    signal.addEventListener('abort', close);
    try {
      for (let fetched; (fetched = await this.nextFetch(start, signal));) {
        for (const batch of this.batchesOf(fetched)) {
          if (signal.aborted) return;
          yield batch;
        }
      }
    } finally {
      signal.removeEventListener('abort', close);
      close();
    }
  }

  /** Null once `signal` has aborted. Only this wait counts towards readiness: a slow consumer is not our fault. */
  private async nextFetch(start: TailStart, signal: AbortSignal): Promise<Fetched[] | null> {
    const activity = this.health.begin('The live tail');
    try {
      while (!signal.aborted) {
        try {
          const fetched = await this.fetch(start);
          if (fetched.length > 0) return fetched;
        } catch (error) {
          if (KafkaError.is(error, 'OFFSET_OUT_OF_RANGE', 'RECREATED')) throw expired();
          this.requests.clear();
          this.topic = null;
          await activity.failed(error, signal);
        }
      }
      return null;
    } finally {
      activity.end();
    }
  }

  /** Returns the result of the first request to end, which is empty unless that is a successful fetch. */
  private async fetch(start: TailStart): Promise<Fetched[]> {
    const topic = (this.topic ??= await this.topics.get('json'));
    const { epoch, offsets } = this.cursor ?? (await this.locate(topic, start));
    if (epoch !== topic.epoch || offsets.length > topic.partitions.length) {
      // The cursor may come from a process that has seen more than our description shows.
      const current = (this.topic = await this.topics.get('json', 0));
      if (epoch !== current.epoch || offsets.length > current.partitions.length)
        throw new KafkaError('RECREATED', false);
      return this.fetch(start);
    }
    this.cursor = { epoch, offsets: topic.partitions.map((partition) => offsets[partition] ?? 0) };
    this.startRequest(METADATA_KEY, () => this.refreshTopic());
    for (const leader of topic.leaders)
      this.startRequest(`${leader?.host}:${leader?.port}`, () => this.fetchFromLeader(topic, leader));
    const { key, fetched } = await Promise.race(this.requests.values());
    this.requests.delete(key);
    if (key === METADATA_KEY) this.reportStalledPartitions();
    // After a change of leader, two fetches can be under way for one partition.
    return fetched.filter(({ partition, offset }) => offset === this.cursor!.offsets[partition]);
  }

  private startRequest(key: string, send: () => Promise<Fetched[]>): void {
    this.requests.getOrInsertComputed(key, () => send().then((fetched) => ({ key, fetched })));
  }

  private async refreshTopic(): Promise<Fetched[]> {
    await pause(RETRY_INTERVAL_MS, this.closed.signal);
    this.topic = await this.topics.get('json', this.failingSinceMs.size > 0 ? RETRY_INTERVAL_MS : undefined);
    return [];
  }

  /** A failure delays only this leader's partitions. It is thrown if the cursor has expired, or if all are failing. */
  private async fetchFromLeader(topic: Topic, leader: Address | undefined): Promise<Fetched[]> {
    const positions = topic.partitions
      .filter((partition) => topic.leaders[partition] === leader)
      .map((partition) => ({ partition, offset: this.cursor!.offsets[partition] }));
    // A full answer leaves out the partitions that come last, so a different one comes first each time.
    positions.push(...positions.splice(0, Math.floor(Math.random() * positions.length)));
    const isKnown = positions.every(({ partition }) => this.endOffsets[partition] >= 0);
    try {
      const fetched = await topic.fetch(this.session, positions, isKnown ? LONG_POLL_MS : 0);
      for (const { partition } of positions) this.failingSinceMs.delete(partition);
      return fetched;
    } catch (error) {
      for (const { partition } of positions) {
        this.failingSinceMs.getOrInsert(partition, performance.now());
        this.endOffsets[partition] = NaN;
      }
      if (KafkaError.is(error, 'OFFSET_OUT_OF_RANGE') || this.failingSinceMs.size >= topic.partitions.length)
        throw error;
      await pause(RETRY_INTERVAL_MS, this.closed.signal);
      return [];
    }
  }

  private reportStalledPartitions(): void {
    for (const [partition, sinceMs] of this.failingSinceMs) {
      if (performance.now() - sinceMs < STALLED_AFTER_MS) continue;
      const problem = `The live tail cannot read partition ${partition} of the enriched topic. Check its leader.`;
      this.health.reportProblem(problem, STALL_REPORT_MS);
    }
  }

  private async locate(topic: Topic, start: TailStart): Promise<TailCursor> {
    if ('after' in start) return start.after;
    const offsets = topic.partitions.map((partition) => topic.offsetAt(this.session, partition, start.sinceMs));
    return { epoch: topic.epoch, offsets: await Promise.all(offsets) };
  }

  private *batchesOf(sets: readonly Fetched[]): Generator<TailBatch> {
    for (const { partition, endOffset } of sets) this.endOffsets[partition] = endOffset;
    let wasCaughtUp = this.hasCaughtUp;
    for (const set of sets) {
      for (const { records, nextOffset } of decodeRecords(set)) {
        this.cursor = { epoch: set.epoch, offsets: this.cursor!.offsets.with(set.partition, nextOffset) };
        const messages = this.messagesIn(this.isSkippingImports ? records.filter(mayBeLive) : records);
        if (messages.length === 0) continue;
        wasCaughtUp = this.isAtEnd();
        yield { messages, cursor: this.cursor, caughtUp: wasCaughtUp };
      }
    }
    this.hasCaughtUp = wasCaughtUp || this.isAtEnd();
    if (this.hasCaughtUp) this.isSkippingImports = false;
    if (this.hasCaughtUp && !wasCaughtUp) yield { messages: [], cursor: this.cursor!, caughtUp: true };
  }

  private isAtEnd(): boolean {
    return this.cursor!.offsets.every((offset, partition) => offset >= this.endOffsets[partition]);
  }

  /** A stray record is no message, and must not take the live sky down. One of another format version is a lost message. */
  private messagesIn(records: readonly RawRecord[]): Message[] {
    const messages: Message[] = [];
    for (const { value, timestampMs, topic, partition, offset } of records) {
      try {
        messages.push(decodeEnriched(String(value), timestampMs));
      } catch (error) {
        if (!this.hasRefused) this.logger.error({ topic, partition, offset }, (error as Error).message);
        this.hasRefused = true;
        if (isOurs(String(value))) this.health.reportProblem((error as Error).message, FORMAT_REPORT_MS);
      }
    }
    return messages;
  }
}

/** Reads only the time source, at a fraction of the cost of parsing the record. */
function mayBeLive({ value }: RawRecord): boolean {
  const prefixIndex = value?.indexOf(TIME_SOURCE_PREFIX) ?? -1;
  if (!value || prefixIndex < 0) return true;
  const startIndex = prefixIndex + TIME_SOURCE_PREFIX.length;
  const timeSource = value.toString('latin1', startIndex, value.indexOf(QUOTATION_MARK, startIndex));
  return (LIVE_TIME_SOURCES as readonly string[]).includes(timeSource);
}

function expired(): ContrailError {
  return new ContrailError(
    'CURSOR_EXPIRED',
    'The log no longer holds what follows this cursor. Start again without it.',
  );
}
