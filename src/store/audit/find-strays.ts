import type { Extent, LogReader } from '../../log/log.js';
import type { Period } from '../../model/period.js';
import { ALL_TIME, column, oneOf, table, within } from '../fragments.js';
import { and, or, sql, verbatim } from '../sql.js';
import type { Reader } from '../store.js';
import { MESSAGES } from '../tables/tables.js';
import { extendRanges, type OffsetRange } from './ledger.js';

/** Enough to show where they are. */
const MAX_STRAYS = 10_000;

/** Stored messages from beyond the log's end, which no block holds: the log has lost its tail, or they are forged. */
export async function findStrays(
  log: LogReader,
  reader: Reader,
  { epoch, partitions }: Extent,
  during: Period = ALL_TIME,
): Promise<OffsetRange[]> {
  const known = partitions.map(({ partition }) => partition);
  const isBeyond = or(
    sql`NOT (${oneOf(column('partition'), known)})`,
    ...partitions.map(
      (held) => sql`${column('partition')} = ${held.partition} AND ${column('offset')} >= ${held.endOffset}`,
    ),
  );
  const rows = await reader.rows<{ partition: number; offset: number; processedAtMs: number }>(sql`
    SELECT ${column('partition')} AS "partition", ${column('offset')} AS "offset",
      MIN(${column('processedAtMs')}) AS "processedAtMs"
    FROM ${table(MESSAGES, null)}
    WHERE ${and(within(during), sql`${column('epoch')} = ${epoch}`, isBeyond)}
    GROUP BY 1, 2 ORDER BY 1, 2 LIMIT ${verbatim(MAX_STRAYS)}`);
  if (rows.length === 0) return [];

  // The log has grown meanwhile, and the embedded store shows a commit's rows a moment before the log's new end.
  const committedUntilMs = await reader.storedUntilMs(MESSAGES);
  const ends = new Map((await log.extent()).partitions.map((held) => [held.partition, held.endOffset]));
  const strays: OffsetRange[] = [];
  for (const { partition, offset, processedAtMs } of rows) {
    if (processedAtMs < committedUntilMs && offset >= (ends.get(partition) ?? 0))
      extendRanges(strays, partition, offset);
  }
  return strays;
}
