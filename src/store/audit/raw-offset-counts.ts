import { divide } from '../fragments.js';
import { sql } from '../sql.js';
import type { Reader } from '../store.js';

/** The number of records in a span of the embedded log, for each block of `blockOffsets` offsets that has any, by block index. */
export async function countRawOffsets(
  reader: Reader,
  { firstOffset, endOffset }: { firstOffset: number; endOffset: number },
  blockOffsets: number,
): Promise<Map<number, number>> {
  const rows = await reader.rows<{ block: number; count: number }>(sql`
    SELECT ${divide(sql`raw_offset`, blockOffsets)} AS "block", COUNT(*) AS "count"
    FROM raw WHERE raw_offset >= ${firstOffset} AND raw_offset < ${endOffset} GROUP BY 1`);
  return new Map(rows.map(({ block, count }) => [block, count]));
}
