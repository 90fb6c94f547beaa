import type { LogReader } from '../../log/log.js';
import type { RawRecord } from '../../log/raw-record.js';
import type { MessageStatus } from '../../model/message.js';
import { isWithin, type Period } from '../../model/period.js';
import { ALL_TIME, column, table, within } from '../fragments.js';
import { inSpan } from '../messages/offset-span.js';
import { and, sql } from '../sql.js';
import type { Reader } from '../store.js';
import { MESSAGES } from '../tables/tables.js';
import { coverOffsets, extendRanges, type Tally } from './ledger.js';
import { type Block, selectIsWithin } from './offset-blocks.js';

export interface Sources {
  log: LogReader;
  reader: Reader;
  /** The embedded log has a record at every offset, and `reader` can query its raw table. */
  isEmbedded: boolean;
  /** How long after a message was processed the store may still lack it. */
  freshnessMs: number;
  /** The time that the transform gives a record, which says whether the store's retention has removed it. */
  timeOf(record: RawRecord): number;
}

/**
 * Adds a block's records within `during` to the tally, one by one. An offset that neither side has is a transaction
 * marker, or else a hole, and a record from `dueOffset` on that the store lacks is in transit.
 */
export async function compareBlock(
  sources: Sources,
  block: Block,
  dueOffset: number,
  during: Period | undefined,
  tally: Tally,
): Promise<void> {
  const { log, reader, timeOf } = sources;
  const { span, period } = block;
  const { partition } = span;
  const rows = period
    ? await reader.rows<{ offset: number; status: MessageStatus; isCounted: number; count: number }>(sql`
        SELECT ${column('offset')} AS "offset", ${column('status')} AS "status",
          ${selectIsWithin(during ?? ALL_TIME)} AS "isCounted", COUNT(*) AS "count"
        FROM ${table(MESSAGES, null)}
        WHERE ${and(within(period), inSpan(span))}
        GROUP BY 1, 2, 3`)
    : [];
  const records = new Map<number, RawRecord>();
  for await (const batch of log.readRaw(partition, span.firstOffset, span.endOffset)) {
    for (const record of batch) records.set(record.offset, record);
  }

  // The log's retention may have moved on since the ledger began.
  const { partitions } = await log.extent();
  const heldFromOffset = partitions.find((held) => held.partition === partition)?.firstOffset ?? 0;
  const copies = new Map<number, number>();
  const countedOffsets = new Set<number>();
  for (const { offset, status, isCounted, count } of rows) {
    if (offset < heldFromOffset && !records.has(offset)) {
      if (isCounted) tally.expired += count;
      continue;
    }
    copies.set(offset, (copies.get(offset) ?? 0) + count);
    if (!isCounted) continue;
    tally.stored[status] += count;
    countedOffsets.add(offset);
  }

  const keptSinceMs = reader.keptSinceMs(MESSAGES);
  for (let offset = span.firstOffset; offset < span.endOffset; offset++) {
    const record = records.get(offset);
    const isHole = !record && sources.isEmbedded && offset >= heldFromOffset;
    if (during) {
      // A hole without a message has no time, so it may belong to any period.
      const isInScope = copies.has(offset)
        ? countedOffsets.has(offset)
        : isHole || (record && isWithin(timeOf(record), during));
      if (!isInScope) continue;
      coverOffsets(tally.offsets, { partition, firstOffset: offset, lastOffset: offset });
    }
    if (isHole) extendRanges(tally.holes, partition, offset);
    if (isHole && !copies.has(offset)) extendRanges(tally.missing, partition, offset);

    const surplus = (copies.get(offset) ?? 0) - (record ? 1 : 0);
    if (record && surplus < 0 && keptSinceMs > ALL_TIME.fromMs && timeOf(record) < keptSinceMs) {
      tally.retired++;
      continue;
    }
    if (record) tally.raw++;
    if (surplus < 0 && offset >= dueOffset) tally.inTransit++;
    else if (surplus !== 0) extendRanges(surplus < 0 ? tally.missing : tally.doubled, partition, offset);
  }
}
