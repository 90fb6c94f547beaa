import { overlaps, type Period } from '../../model/period.js';
import { boundedRows } from '../bounded-rows.js';
import { column, TIME_MS } from '../fragments.js';
import { sql } from '../sql.js';
import type { Reader } from '../store.js';
import type { Window } from '../positions/windows.js';
import { presenceOf } from './presence-of.js';
import { ROW_BOUND } from './row-bound.js';

/** For each aircraft and period, the sorted ids of the receivers that heard it. */
export async function findHearers(reader: Reader, wanted: readonly Window[]): Promise<string[][]> {
  if (wanted.length === 0) return [];
  const rows = await boundedRows<Period & { address: string; receiverId: string }>(
    reader,
    ROW_BOUND,
    sql`SELECT ${column('address')} AS "address", ${column('receiverId')} AS "receiverId", ${TIME_MS} AS "bucketMs",
        MIN(first_time) AS "fromMs", MAX(last_time) + 1 AS "toMs"
      FROM ${presenceOf(wanted)}
      GROUP BY 1, 2, 3`,
  );
  const heard = Map.groupBy(rows, (row) => row.address);
  return wanted.map(({ address, period }) => {
    const meanwhile = (heard.get(address) ?? []).filter((row) => overlaps(row, period));
    return [...new Set(meanwhile.map((row) => row.receiverId))].sort();
  });
}
