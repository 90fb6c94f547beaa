import { EventEmitter, once } from 'node:events';
import type { TailBatch, TailStart } from '../../log/log.js';
import { ContrailError } from '../../model/contrail-error.js';
import { LIVE_TIME_SOURCES, type Message } from '../../model/message.js';
import { ALL_TIME, column, table } from '../fragments.js';
import { ALL_FIELDS, selectMessages } from '../select-messages.js';
import { and, type OptionalSql, or, type Sql, sql } from '../sql.js';
import type { Reader, ReaderOptions } from '../store.js';
import { MESSAGES } from '../tables/tables.js';

/** A reader that keeps up never touches the table. The newest commit is kept whatever its size. */
const RECENT_MESSAGES = 10_000;
const BATCH_MESSAGES = 5000;
const IS_LIVE = or(...LIVE_TIME_SOURCES.map((source) => sql`${column('timeSource')} = ${source}`));

/** Where the embedded log stands. It has one partition, and a message has the offset of its raw record. */
export interface LogState {
  epoch: string;
  firstOffset: number;
  endOffset: number;
  transformedOffset: number;
  /** No later message is stamped before this, even if the clock is set back. */
  processedAtMs: number;
}

/** Follows the committed messages: from memory at the end of the log, and from the message table behind it. */
export class EmbeddedTail {
  private readonly recent: (readonly Message[])[] = [];
  private readonly events = new EventEmitter().setMaxListeners(0);
  private closed = false;

  constructor(
    private readonly createReader: (options: ReaderOptions) => Reader,
    private readonly state: () => LogState,
  ) {}

  committed(messages: readonly Message[]): void {
    this.recent.push(messages);
    const oldestKept = this.state().transformedOffset - RECENT_MESSAGES;
    while (this.recent.length > 1 && this.recent[0][0].offset < oldestKept) this.recent.shift();
    this.events.emit('change');
  }

  close(): void {
    this.closed = true;
    this.events.emit('change');
  }

  async *follow(start: TailStart, signal: AbortSignal): AsyncIterable<TailBatch> {
    // The live state's reads are the process's own. Any other tail is a caller's, and waits its turn.
    const reader = this.createReader({ signal, owner: 'liveOnly' in start ? [] : ['log'] });
    try {
      yield* this.readBatches(reader, start, signal);
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }

  private async *readBatches(reader: Reader, start: TailStart, signal: AbortSignal): AsyncIterable<TailBatch> {
    let next = await this.offsetOf(reader, start);
    let caughtUp = false;
    let only = 'liveOnly' in start && IS_LIVE;
    while (!signal.aborted && !this.closed) {
      const { epoch, transformedOffset } = this.state();
      if (caughtUp && next === transformedOffset) {
        // It rejects only on abort, which ends the loop.
        await once(this.events, 'change', { signal }).catch(() => {});
        continue;
      }
      const end = only
        ? await this.offsetWhere(reader, and(sql`raw_offset >= ${next}`, only), BATCH_MESSAGES, transformedOffset)
        : Math.min(transformedOffset, next + BATCH_MESSAGES);
      const messages = await this.read(reader, next, end, only);
      if (next < this.state().firstOffset) throw expired('Retention has removed the messages after this cursor.');
      next = end;
      caughtUp = end === transformedOffset;
      if (caughtUp) only = false;
      yield { messages, cursor: { epoch, offsets: [next] }, caughtUp };
    }
  }

  private async offsetOf(reader: Reader, start: TailStart): Promise<number> {
    const { epoch, firstOffset, transformedOffset } = this.state();
    if ('after' in start) {
      const [offset] = start.after.offsets;
      if (start.after.epoch === epoch && Number.isInteger(offset) && offset <= transformedOffset) return offset;
      throw expired('This cursor is from another log.');
    }
    const isRecent = sql`"kafka.timestamp" >= ${start.sinceMs}`;
    return Math.max(firstOffset, await this.offsetWhere(reader, isRecent, 0, transformedOffset));
  }

  /** Of the matching message that has `skipped` such before it, and no later than `endOffset`. */
  private async offsetWhere(reader: Reader, condition: Sql, skipped: number, endOffset: number): Promise<number> {
    const [found] = await reader.rows<{ offset: number }>(sql`
      SELECT raw_offset AS "offset" FROM ${table(MESSAGES, null)} WHERE ${condition}
      ORDER BY raw_offset LIMIT 1 OFFSET ${skipped}`);
    return Math.min(found?.offset ?? Infinity, endOffset);
  }

  private async read(reader: Reader, first: number, end: number, only: OptionalSql): Promise<Message[]> {
    if (first === end) return [];
    const index = this.recent.findLastIndex((messages) => messages[0].offset <= first);
    if (index >= 0) {
      return this.recent.slice(index).flatMap((messages) => {
        const [{ offset }] = messages;
        return messages.slice(Math.max(0, first - offset), Math.max(0, end - offset));
      });
    }
    const where = and(sql`raw_offset >= ${first} AND raw_offset < ${end}`, only);
    const messages = await selectMessages(reader, { fields: ALL_FIELDS, period: ALL_TIME, where });
    return messages.sort((a, b) => a.offset - b.offset);
  }
}

function expired(reason: string): ContrailError {
  return new ContrailError('CURSOR_EXPIRED', `${reason} Start again without it.`);
}
