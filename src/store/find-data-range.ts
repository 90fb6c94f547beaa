import type { Period } from '../model/period.js';
import { MAX_CLOCK_AHEAD_MS, MIN_TIME_MS } from '../model/time-bounds.js';
import { ALL_TIME, table, within } from './fragments.js';
import { sql } from './sql.js';
import type { Reader } from './store.js';
import { INTAKE } from './tables/tables.js';

/** Rows can linger past retention, in Druid for up to a month. They are left out, so that the span is not refused. */
export function findDataRange(reader: Reader): Promise<Period | null> {
  return findPlausibleRange(reader, reader.keptSinceMs(INTAKE), ALL_TIME);
}

/** Skips the completeness guard, since the result matters most while the store is behind. */
export async function findNewestStoredMs(reader: Reader): Promise<number | null> {
  const range = await findPlausibleRange(reader, 0, null);
  return range && range.toMs - 1;
}

/**
 * The range of message times from `sinceMs` on, such that one wrong clock cannot move it. Messages before `MIN_TIME_MS`,
 * or over `MAX_CLOCK_AHEAD_MS` ahead of their processing time, are excluded. One that is less far ahead counts at its
 * processing time, so that a store fed only by a fast clock still has a range.
 */
async function findPlausibleRange(
  reader: Reader,
  sinceMs: number,
  guardedPeriod: Period | null,
): Promise<Period | null> {
  const [row] = await reader.rows<{ firstMs: number | null; lastMs: number }>(sql`
    SELECT MIN(LEAST(first_time, first_processed)) AS "firstMs", MAX(LEAST(last_time, last_processed)) AS "lastMs"
    FROM ${table(INTAKE, guardedPeriod)}
    WHERE ${within({ ...ALL_TIME, fromMs: Math.max(sinceMs, MIN_TIME_MS) })} AND max_delay >= ${-MAX_CLOCK_AHEAD_MS}`);
  return row?.firstMs == null ? null : { fromMs: row.firstMs, toMs: row.lastMs + 1 };
}
