import type { Log } from '../../log/log.js';
import type { Message } from '../../model/message.js';
import { type Clock, floorTo, HOUR_MS, type Period, SECOND_MS } from '../../model/period.js';
import type { Table } from '../tables/table.js';
import { TABLES } from '../tables/tables.js';
import type { Stored } from './read-progress.js';

/** Well below any freshness bound. */
const SLICE_MS = 5 * SECOND_MS;
/** Some tens of megabytes, and a day or more of a few partitions. Past it the survey stops, and vouches for nothing. */
const MAX_SLICES = 200_000;
/** A short survey is waited for, so that a process that has just started refuses nothing in error. */
const PATIENCE_MS = 10 * SECOND_MS;

/** The messages of one table and partition that were processed within a few seconds. */
interface Slice {
  table: Table;
  partition: number;
  firstProcessedMs: number;
  lastProcessedMs: number;
  lastOffset: number;
  /** Their own times, by the hour, so that one old recording does not spread over all the time since. */
  periods: Map<number, Period>;
}

/**
 * Reads the part of the log that a table may lack, to learn which times it holds: an import can be of any date, so
 * nothing else can tell which ranges are whole. It runs only while a table is behind.
 */
export class LogSurvey {
  /** Resolves when the survey first reaches the log's end, fails, or has been waited for long enough. */
  readonly ready: Promise<void>;
  private readonly slices: Slice[] = [];
  private readonly open: (Slice | undefined)[][] = TABLES.map(() => []);
  private readonly stopping = new AbortController();
  /** Infinity while it waits at the log's end. */
  private readUntilMs = 0;
  failed = false;

  constructor(
    log: Log,
    readonly sinceMs: number,
    private readonly clock: Clock,
  ) {
    this.ready = new Promise((resolve) => {
      setTimeout(resolve, PATIENCE_MS).unref();
      void this.follow(log, resolve).finally(resolve);
    });
  }

  /** The times of the messages processed before `dueMs` that a table lacks; null while that is not known. */
  lacking(table: Table, stored: ReadonlyMap<number, Stored>, dueMs: number): Period[] | null {
    if (this.readUntilMs < dueMs) return null;
    return this.slices
      .filter((slice) => {
        const { untilMs, tiedOffset } = stored.get(slice.partition) ?? { untilMs: 0, tiedOffset: -1 };
        const isLacked = (slice.lastProcessedMs - untilMs || slice.lastOffset - tiedOffset) > 0;
        return slice.table === table && isLacked && Math.max(slice.firstProcessedMs, untilMs) < dueMs;
      })
      .flatMap((slice) => [...slice.periods.values()]);
  }

  stop(): void {
    this.stopping.abort();
  }

  private async follow(log: Log, onCaughtUp: () => void): Promise<void> {
    try {
      for await (const { messages, caughtUp } of log.tail({ sinceMs: this.sinceMs }, this.stopping.signal)) {
        for (const message of messages) this.note(message);
        this.readUntilMs = caughtUp ? Infinity : this.readUntilMs === Infinity ? this.clock() : this.readUntilMs;
        if (caughtUp) onCaughtUp();
        if (this.slices.length > MAX_SLICES) break;
      }
    } catch {
      // The log reports its own trouble. The next check starts another survey.
      this.failed = true;
    }
    this.readUntilMs = Math.min(this.readUntilMs, this.clock());
  }

  private note(message: Message): void {
    const { partition, processedAtMs, timeMs } = message;
    const hourMs = floorTo(timeMs, HOUR_MS);
    TABLES.forEach((table, index) => {
      if (table.only && message[table.only.field] !== table.only.is) return;
      let slice = this.open[index][partition];
      if (!slice || processedAtMs >= slice.firstProcessedMs + SLICE_MS) {
        slice = {
          table,
          partition,
          firstProcessedMs: processedAtMs,
          lastProcessedMs: 0,
          lastOffset: 0,
          periods: new Map(),
        };
        this.slices.push((this.open[index][partition] = slice));
      }
      slice.lastProcessedMs = Math.max(slice.lastProcessedMs, processedAtMs);
      slice.lastOffset = message.offset;
      const period = slice.periods.get(hourMs) ?? { fromMs: timeMs, toMs: timeMs };
      period.fromMs = Math.min(period.fromMs, timeMs);
      period.toMs = Math.max(period.toMs, timeMs + 1);
      slice.periods.set(hourMs, period);
    });
  }
}
