import type { Period } from '../../model/period.js';
import { ALL_TIME, column, table } from '../fragments.js';
import { and, type Sql, sql } from '../sql.js';
import type { Reader } from '../store.js';
import { INTAKE } from '../tables/tables.js';

/** Offsets of one partition of the raw log, up to but not including `endOffset`. */
export interface OffsetSpan {
  epoch: string;
  partition: number;
  firstOffset: number;
  endOffset: number;
}

/** For the message table. */
export function inSpan(span: OffsetSpan): Sql {
  const offset = column('offset');
  return and(inPartition(span), sql`${offset} >= ${span.firstOffset}`, sql`${offset} < ${span.endOffset}`);
}

/** For Intake. */
export function touchesSpan(span: OffsetSpan): Sql {
  return and(inPartition(span), sql`last_offset >= ${span.firstOffset}`, sql`first_offset < ${span.endOffset}`);
}

function inPartition({ epoch, partition }: OffsetSpan): Sql {
  return and(sql`${column('epoch')} = ${epoch}`, sql`${column('partition')} = ${partition}`);
}

/**
 * The times of the messages behind these rows of Intake, since the message table is pruned by time alone.
 * Null if there are none.
 */
export async function timesOfIntake(reader: Reader, where: Sql = sql`TRUE`, unguarded = false): Promise<Period | null> {
  const [row] = await reader.rows<{ firstMs: number | null; lastMs: number }>(sql`
    SELECT MIN(first_time) AS "firstMs", MAX(last_time) AS "lastMs"
    FROM ${table(INTAKE, unguarded ? null : ALL_TIME)}
    WHERE ${where}`);
  return row?.firstMs == null ? null : { fromMs: row.firstMs, toMs: row.lastMs + 1 };
}
