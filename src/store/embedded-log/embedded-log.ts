import { randomBytes } from 'node:crypto';
import type { DuckDBConnection } from '@duckdb/node-api';
import pLimit from 'p-limit';
import type { Logger } from 'pino';
import type { Appended, Control, Extent, Log, OpenTransformer, TailBatch, TailStart } from '../../log/log.js';
import { PAUSED_KEY } from '../../log/log.js';
import type { Origin, RawEntry, RawRecord } from '../../log/raw-record.js';
import type { Message } from '../../model/message.js';
import { type Clock, type Period, SECOND_MS } from '../../model/period.js';
import type { DuckDbReads } from '../duckdb/duckdb-reads.js';
import type { DuckDbWrites } from '../duckdb/duckdb-writes.js';
import { insertMessages } from '../duckdb/insert-messages.js';
import type { Reader, ReaderOptions } from '../store.js';
import { AppendQueue, GROUP_ENTRIES } from './append-queue.js';
import { CREATE_CONTROL, listControl, readControl, writeControl } from './control-table.js';
import { EmbeddedTail, type LogState } from './embedded-tail.js';
import { EmbeddedTransform } from './embedded-transform.js';
import { type Append, numberEntries } from './number-entries.js';
import { CREATE_RAW, expireRaw, insertRaw, offsetsRecorded, readRaw, toRecords } from './raw-table.js';
import { CREATE_REQUESTS } from './request-table.js';

const STATE_KEY = 'log/state';
const RETRY_MS = SECOND_MS;

export interface EmbeddedLogParts {
  reads: DuckDbReads;
  ingestReads: DuckDbReads;
  writes: DuckDbWrites;
  reader: (options: ReaderOptions) => Reader;
  topic: string;
  clock: Clock;
  logger: Logger;
}

/** A transaction in the making. Its state takes effect, and its messages reach the tails, if it commits. */
interface Change {
  connection: DuckDBConnection;
  state: LogState;
  control: Map<string, unknown>;
  messages: Message[];
}

/** The log as DuckDB tables. Raw records, their messages and the roll-ups of those commit in one transaction. */
export class EmbeddedLog implements Log {
  private readonly inTurn = pLimit(1);
  private readonly waiting = new AppendQueue();
  private readonly tails: EmbeddedTail;
  private transform: EmbeddedTransform | null = null;
  /** The stamp of the messages that are being committed. */
  private committingAtMs: number | null = null;
  private backlogProblem: string | null = null;

  private constructor(
    private readonly parts: EmbeddedLogParts,
    private state: LogState,
    private paused: boolean,
  ) {
    this.tails = new EmbeddedTail(parts.reader, () => this.state);
  }

  static open(parts: EmbeddedLogParts): Promise<EmbeddedLog> {
    return parts.writes.transaction(async (connection) => {
      await connection.run(`${CREATE_RAW}; ${CREATE_CONTROL}; ${CREATE_REQUESTS}`);
      const stored = await readControl<unknown>(connection, [STATE_KEY, PAUSED_KEY]);
      if (!stored.has(STATE_KEY)) await writeControl(connection, stored.set(STATE_KEY, newState()));
      return new EmbeddedLog(parts, stored.get(STATE_KEY) as LogState, stored.get(PAUSED_KEY) === true);
    });
  }

  readonly control: Control = {
    get: async <Value>(key: string) =>
      (await this.control.list<Value>(key)).find(([found]) => found === key)?.[1] ?? null,
    list: (prefix) => listControl(this.parts.ingestReads, prefix),
    set: (key, value) =>
      this.inTurn(async () => {
        await this.parts.writes.controlTransaction((connection) => writeControl(connection, new Map([[key, value]])));
        if (key !== PAUSED_KEY) return;
        this.paused = value === true;
        this.workOffBacklog();
      }),
  };

  /** Appends that come while a commit runs share the next one. */
  append(entries: readonly RawEntry[], origin?: Origin): Promise<Appended> {
    const appended = this.waiting.add({ entries, origin });
    void this.inTurn(() => this.commitWaiting());
    return appended;
  }

  async extent(recorded?: Period): Promise<Extent> {
    const span = recorded && (await offsetsRecorded(this.parts.reads, recorded));
    const { epoch, transformedOffset, ...whole } = this.state;
    const [firstOffset, endOffset] = span ?? [recorded ? whole.endOffset : whole.firstOffset, whole.endOffset];
    return {
      topic: this.parts.topic,
      epoch,
      partitions: [{ partition: 0, firstOffset, endOffset, transformedOffset }],
    };
  }

  readRaw(partition: number, firstOffset: number, endOffset: number): AsyncIterable<RawRecord[]> {
    return this.readRecords(this.parts.reads, firstOffset, partition === 0 ? endOffset : 0);
  }

  tail(start: TailStart, signal: AbortSignal): AsyncIterable<TailBatch> {
    return this.tails.follow(start, signal);
  }

  async startTransform(open: OpenTransformer): Promise<void> {
    this.transform = new EmbeddedTransform(open, (first, end) => this.readRecords(this.parts.ingestReads, first, end));
    this.workOffBacklog();
  }

  storedUntilMs(): number {
    return this.committingAtMs ?? Math.max(this.parts.clock(), this.state.processedAtMs);
  }

  /** Removes the transformed records that were appended before an instant, and gives the first offset that is left. */
  expire(beforeMs: number): Promise<number> {
    return this.inTurn(async () => {
      const { transform } = this;
      if (beforeMs === 0 || !transform) return this.state.firstOffset;
      await this.change(async ({ connection, state }) => {
        await transform.save(connection, state.transformedOffset);
        state.firstOffset = Math.max(state.firstOffset, await expireRaw(connection, beforeMs, state.transformedOffset));
      });
      return this.state.firstOffset;
    });
  }

  problems(): string[] {
    return this.backlogProblem ? [this.backlogProblem] : [];
  }

  /** Commits what is waiting. The memory is not saved: the next start replays a little, as it does after a crash. */
  async close(): Promise<void> {
    while (!this.waiting.isEmpty) await this.inTurn(() => this.commitWaiting());
    await this.inTurn(() => (this.transform = null));
    this.tails.close();
  }

  private readRecords(reads: DuckDbReads, fromOffset: number, toOffset: number): AsyncIterable<RawRecord[]> {
    const { epoch, firstOffset, endOffset } = this.state;
    const name = { topic: this.parts.topic, epoch };
    return readRaw(reads, name, Math.max(fromOffset, firstOffset), Math.min(toOffset, endOffset));
  }

  private async commitWaiting(): Promise<void> {
    await this.waiting.commitNextGroup((group) => this.commit(group));
    if (!this.waiting.isEmpty) void this.inTurn(() => this.commitWaiting());
  }

  private async commit(group: readonly Append[]): Promise<Appended[]> {
    await this.parts.writes.requireRoom();
    const { epoch, endOffset, transformedOffset } = this.state;
    // Behind a backlog, new records wait their turn.
    const transform = this.paused || transformedOffset < endOffset ? null : this.transform;
    return this.change(async (change) => {
      const { rows, origins } = await numberEntries(change.connection, group, endOffset);
      const fresh = rows.flat();
      change.control = origins;
      change.state.endOffset += fresh.length;
      await insertRaw(change.connection, fresh, this.parts.clock());
      if (transform && fresh.length > 0) {
        await this.store(change, transform, toRecords(fresh, { topic: this.parts.topic, epoch }));
      }
      let taken = 0;
      return rows.map(({ length }) => ({
        storedCount: length,
        messages: transform && change.messages.slice(taken, (taken += length)),
      }));
    });
  }

  /** Transforms what was appended during a pause, a batch a turn, so that appends go on in between. */
  private workOffBacklog(): void {
    void this.inTurn(async () => {
      const { transform } = this;
      const { transformedOffset, endOffset } = this.state;
      if (!transform || this.paused || transformedOffset === endOffset) return;
      try {
        await this.parts.writes.requireRoom();
        for await (const records of this.readRecords(
          this.parts.ingestReads,
          transformedOffset,
          transformedOffset + GROUP_ENTRIES,
        )) {
          await this.change((change) => this.store(change, transform, records));
        }
        this.backlogProblem = null;
        this.workOffBacklog();
      } catch (err) {
        if (!this.backlogProblem) this.parts.logger.error({ err }, 'The transform cannot store its backlog');
        this.backlogProblem = 'The transform cannot store its backlog, and keeps trying. The log has the cause.';
        setTimeout(() => this.workOffBacklog(), RETRY_MS).unref();
      }
    });
  }

  private async store(change: Change, transform: EmbeddedTransform, records: readonly RawRecord[]): Promise<void> {
    change.state.processedAtMs = this.committingAtMs = this.storedUntilMs();
    change.state.transformedOffset = records.at(-1)!.offset + 1;
    change.messages = await transform.apply(change.connection, records, change.state.processedAtMs);
    await insertMessages(change.connection, change.messages);
  }

  private async change<Result>(work: (change: Change) => Promise<Result>): Promise<Result> {
    try {
      const [result, { state, messages }] = await this.parts.writes.transaction(async (connection) => {
        const change: Change = { connection, state: { ...this.state }, control: new Map(), messages: [] };
        const outcome = await work(change);
        await writeControl(connection, change.control.set(STATE_KEY, change.state));
        return [outcome, change] as const;
      });
      this.state = state;
      if (messages.length > 0) this.tails.committed(messages);
      return result;
    } catch (error) {
      this.transform?.forget();
      throw error;
    } finally {
      this.committingAtMs = null;
    }
  }
}

/** The epoch has the form of a Kafka topic id. */
function newState(): LogState {
  const epoch = randomBytes(16).toString('base64url');
  return { epoch, firstOffset: 0, endOffset: 0, transformedOffset: 0, processedAtMs: 0 };
}
