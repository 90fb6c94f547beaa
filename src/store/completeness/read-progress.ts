import type { Extent, PartitionExtent } from '../../log/log.js';
import { type Period, SECOND_MS, widenTo } from '../../model/period.js';
import { table as from, TIME_MS, within } from '../fragments.js';
import { or, type Sql, sql } from '../sql.js';
import type { Reader } from '../store.js';
import type { Table } from '../tables/table.js';
import { CELLS, INTAKE, MESSAGES, PRESENCE, RANGE, SUMMARY_BUCKET_MS } from '../tables/tables.js';

/** What a table has of one partition. */
export interface Stored {
  /** It has every message that was processed before this instant. */
  untilMs: number;
  /** A whole batch has one stamp. Of those stamped at `untilMs`, it is known to have the ones up to this offset. */
  tiedOffset: number;
}

/** By table and partition. */
export type Progress = Map<Table, Map<number, Stored>>;

export function earliestMs(partitions: ReadonlyMap<number, Stored>): number {
  return Math.min(...[...partitions.values()].map(({ untilMs }) => untilMs));
}

/** The raw log, and a moment before it was asked. */
export interface LogEnd {
  extent: Extent;
  atMs: number;
}

/** A transaction of the transform that was open when the log was asked holds records stamped a little earlier. */
export const OPEN_TRANSACTION_MS = 5 * SECOND_MS;
/** Each period is an OR term, and hundreds of those overflow Druid's planner. */
const MAX_PERIODS = 24;

/** The last message that a table has of a partition. */
interface Last {
  partition: number;
  processedMs: number;
  /** In the log's present epoch, for the tables that hold every message. */
  offset?: number | null;
}

interface LastIntake extends Last {
  acceptedMs: number | null;
  confirmedMs: number | null;
}

/**
 * Finds how far each table has read, from the tables themselves. Intake and the messages are held against the log's
 * offsets. The other roll-ups take only some messages, so they are held against the last such one in Intake.
 */
export async function readProgress(
  rows: Reader['rows'],
  { extent, atMs }: LogEnd,
  dueMs: number,
  known: Progress | null,
): Promise<Progress> {
  const lastOffset = (column: Sql): Sql => sql`MAX(${column}) FILTER (WHERE raw_epoch = ${extent.epoch}) AS "offset"`;
  const intake = await rows<LastIntake>(sql`
    SELECT raw_partition AS "partition", MAX(last_processed) AS "processedMs", ${lastOffset(sql`last_offset`)},
      MAX(last_processed) FILTER (WHERE status = 'ACCEPTED') AS "acceptedMs",
      MAX(last_confirmed_processed) AS "confirmedMs"
    FROM ${from(INTAKE, null)} GROUP BY 1`);
  const latest = await latestPeriods(rows, intake, atMs - dueMs);

  function byOffset({ transformedOffset, endOffset }: PartitionExtent, last?: Last): number {
    const caughtUp = (last?.offset ?? -1) + 1 >= transformedOffset;
    return caughtUp ? atMs - (transformedOffset < endOffset ? OPEN_TRANSACTION_MS : 0) : 0;
  }

  function judge(table: Table, lasts: Last[]): Map<number, Stored> {
    const entries = extent.partitions.map((end) => {
      const last = lasts.find(({ partition }) => partition === end.partition);
      const taken = intake.find(({ partition }) => partition === end.partition);
      const expectedMs = (table === PRESENCE ? taken?.acceptedMs : taken?.confirmedMs) ?? 0;
      const withIntake = (last?.processedMs ?? 0) >= expectedMs;
      const intakeMs = Math.max(byOffset(end, taken), taken?.processedMs ?? 0);
      const untilMs = table.only ? (withIntake ? intakeMs : 0) : byOffset(end, last);
      const knownMs = known?.get(table)?.get(end.partition)?.untilMs ?? 0;
      const tiedOffset = table.only && !withIntake ? -1 : (last?.offset ?? Infinity);
      return [end.partition, { untilMs: Math.max(untilMs, last?.processedMs ?? 0, knownMs), tiedOffset }] as const;
    });
    return new Map(entries);
  }

  async function progressOf(table: Table): Promise<[Table, Map<number, Stored>]> {
    const last =
      table === MESSAGES
        ? sql`MAX("kafka.timestamp") AS "processedMs", ${lastOffset(sql`raw_offset`)}`
        : sql`MAX(last_processed) AS "processedMs"`;
    const read = (where: Sql): Promise<Last[]> =>
      rows(sql`SELECT raw_partition AS "partition", ${last} FROM ${from(table, null)} WHERE ${where} GROUP BY 1`);
    const periods = latest.map((period) => within(widenTo(period, table.bucketMs ?? 1)));
    const quick = judge(table, periods.length > 0 ? await read(or(...periods)) : []);
    // Only a table that is behind is read whole.
    return [table, earliestMs(quick) >= dueMs ? quick : judge(table, await read(sql`TRUE`))];
  }

  const others = await Promise.all([MESSAGES, PRESENCE, RANGE, CELLS].map(progressOf));
  return new Map([[INTAKE, judge(INTAKE, intake)], ...others]);
}

/** The times of the messages that came last, which is where a table that keeps up has its last rows. */
async function latestPeriods(rows: Reader['rows'], intake: LastIntake[], withinMs: number): Promise<Period[]> {
  if (intake.length === 0) return [];
  const near = (column: Sql, lastMs: number | null): Sql | false =>
    lastMs !== null && sql`${column} BETWEEN ${lastMs - withinMs} AND ${lastMs + withinMs}`;
  const recent = intake.map(({ partition, processedMs, acceptedMs, confirmedMs }) => {
    const lately = or(
      sql`last_processed >= ${processedMs - withinMs}`,
      near(sql`last_processed`, acceptedMs),
      near(sql`last_confirmed_processed`, confirmedMs),
    );
    return sql`raw_partition = ${partition} AND ${lately}`;
  });
  const buckets = await rows<{ fromMs: number }>(sql`
    SELECT ${TIME_MS} AS "fromMs", MAX(last_processed) AS "processedMs"
    FROM ${from(INTAKE, null)} WHERE ${or(...recent)} GROUP BY 1 ORDER BY 2 DESC, 1 DESC LIMIT ${MAX_PERIODS}`);
  return buckets.map(({ fromMs }) => ({ fromMs, toMs: fromMs + SUMMARY_BUCKET_MS }));
}
