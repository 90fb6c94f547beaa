import type { Period } from '../../model/period.js';
import { column, oneOf, table } from '../fragments.js';
import { and, sql } from '../sql.js';
import type { Reader } from '../store.js';
import { MESSAGES, RANGE } from '../tables/tables.js';
import { exactParts, withinPart } from '../traffic/exact-parts.js';
import { rowsOfEach } from './rows-of-each.js';

/** Kilometres from each receiver to its farthest confirmed position of exactly this period. */
export async function findMaxRanges(
  reader: Reader,
  receiverIds: readonly string[],
  period: Period,
): Promise<(number | null)[]> {
  const answers = await Promise.all(
    exactParts(reader, RANGE, period).map((part) => {
      const rangeKm = part.source === RANGE ? sql`max_range_km` : column('rangeKm');
      const confirmed = part.source === MESSAGES && sql`${column('confirmed')} = 1`;
      return reader.rows<{ receiverId: string; rangeKm: number }>(sql`
        SELECT ${column('receiverId')} AS "receiverId", MAX(${rangeKm}) AS "rangeKm"
        FROM ${table(part.source, part.period)}
        WHERE ${and(withinPart(part), oneOf(column('receiverId'), receiverIds), confirmed)}
          AND ${column('receiverLatitude')} IS NOT NULL
        GROUP BY 1`);
    }),
  );
  return rowsOfEach(receiverIds, answers.flat()).map((rows) =>
    rows.length > 0 ? Math.max(...rows.map((row) => row.rangeKm)) : null,
  );
}
