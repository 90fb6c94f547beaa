import type { Extent } from '../../log/log.js';
import { intersection } from '../../model/period.js';
import { ALL_TIME, column, table, within } from '../fragments.js';
import { timesOfIntake } from '../messages/offset-span.js';
import { and, or, type Sql, sql } from '../sql.js';
import type { Reader } from '../store.js';
import { MESSAGES } from '../tables/tables.js';
import type { LedgerScope } from './ledger.js';

/** Stored messages whose raw records are gone: from before the log's first offsets, or from an earlier epoch. */
export async function countExpired(reader: Reader, whole: Extent, scope: LedgerScope): Promise<number> {
  const { recorded = ALL_TIME, during = ALL_TIME } = scope;
  const { fromMs, toMs } = recorded;
  const trimmed = whole.partitions.filter(({ firstOffset }) => firstOffset > 0);
  const isGone = (offset: Sql): Sql =>
    or(
      sql`${column('epoch')} <> ${whole.epoch}`,
      ...trimmed.map((held) => sql`(${column('partition')} = ${held.partition} AND ${offset} < ${held.firstOffset})`),
    );

  const stamped = sql`last_recorded >= ${fromMs} AND first_recorded < ${toMs}`;
  const period = await timesOfIntake(reader, and(isGone(sql`first_offset`), stamped), true);
  if (!period) return 0;
  const stamp = column('recordedAtMs');
  const [row] = await reader.rows<{ count: number }>(sql`
    SELECT COUNT(*) AS "count" FROM ${table(MESSAGES, null)}
    WHERE ${and(within(intersection(period, during)), isGone(column('offset')), sql`${stamp} >= ${fromMs} AND ${stamp} < ${toMs}`)}`);
  return row?.count ?? 0;
}
