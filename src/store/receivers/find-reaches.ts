import type { Period } from '../../model/period.js';
import type { Reach } from '../../model/receivers/range-outline.js';
import { boundedRows, type RowBound } from '../bounded-rows.js';
import { checkKept } from '../check-kept.js';
import { column, oneOf, table, within } from '../fragments.js';
import { and, sql } from '../sql.js';
import type { Reader } from '../store.js';
import { RANGE } from '../tables/tables.js';
import { rowsOfEach } from './rows-of-each.js';

export interface ReachQuestion {
  /** Of whole hours. */
  period: Period;
  /** Both are edges of altitude bands. With either, positions of unknown altitude are left out. */
  minAltitudeFt: number | null;
  maxAltitudeFt: number | null;
}

/** Holds a full page of receivers that have each moved. */
const REACHES: RowBound = { maxRows: 200_000, of: 'sectors', advice: 'Narrow "during", or ask for fewer receivers.' };

export async function findReaches(
  reader: Reader,
  receiverIds: readonly string[],
  { period, minAltitudeFt, maxAltitudeFt }: ReachQuestion,
): Promise<Reach[][]> {
  checkKept(reader, RANGE, period);
  const query = sql`
    SELECT ${column('receiverId')} AS "receiverId",
      ${column('receiverLatitude')} AS "latitude", ${column('receiverLongitude')} AS "longitude",
      bearing_sector AS "bearingDeg", MAX(max_range_km) AS "rangeKm"
    FROM ${table(RANGE, period)}
    WHERE ${and(
      within(period),
      oneOf(column('receiverId'), receiverIds),
      sql`bearing_sector IS NOT NULL`,
      minAltitudeFt !== null && sql`altitude_band >= ${minAltitudeFt}`,
      maxAltitudeFt !== null && sql`altitude_band < ${maxAltitudeFt}`,
    )}
    GROUP BY 1, 2, 3, 4`;
  return rowsOfEach(receiverIds, await boundedRows<Reach & { receiverId: string }>(reader, REACHES, query));
}
