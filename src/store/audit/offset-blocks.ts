import type { MessageStatus } from '../../model/message.js';
import type { Period } from '../../model/period.js';
import { ALL_TIME, column, divide, table, TIME_MS, within } from '../fragments.js';
import { inSpan, type OffsetSpan } from '../messages/offset-span.js';
import { and, type Sql, sql, verbatim } from '../sql.js';
import type { Reader } from '../store.js';
import { MESSAGES } from '../tables/tables.js';
import type { OffsetRange } from './ledger.js';

/** A billion messages are 100,000 blocks, and one block is read from the log in a moment. */
export const BLOCK_OFFSETS = 10_000;
/** The largest prime below 2^26: a product of two remainders is exact in a double and in both stores. */
const PRIME = 67_108_859;
const SCATTER = 41_475_557;

export type StatusCounts = Record<MessageStatus, number>;

export interface Block {
  span: OffsetSpan;
  /** Of its stored messages within `during`. */
  counts: StatusCounts;
  /** From the first to the last offset of those messages; null if there are none. */
  counted: OffsetRange | null;
  /** Whether the store has each offset of the span exactly once. */
  isExact: boolean;
  /** The times of its stored messages; null if it has none. */
  period: Period | null;
}

interface BlockRow {
  block: number;
  status: MessageStatus;
  isCounted: number;
  firstOffset: number;
  lastOffset: number;
  count: number;
  checksum: number;
  firstMs: number;
  lastMs: number;
}

/**
 * What is stored for each block of a span. Counts alone would let a loss and a double cancel out, and so would sums
 * of offsets, so each block also sums a scrambled value of each offset. Two different blocks agree in that by a
 * chance below one in ten million.
 */
export async function summariseBlocks(
  reader: Reader,
  span: OffsetSpan,
  period: Period,
  during: Period = ALL_TIME,
): Promise<Block[]> {
  const place = sql`MOD(${column('offset')}, ${verbatim(BLOCK_OFFSETS)})`;
  const scattered = sql`MOD((${place} + 1) * (${place} + 2) * ${verbatim(SCATTER)}, ${verbatim(PRIME)})`;
  const rows = await reader.rows<BlockRow>(sql`
    SELECT ${divide(column('offset'), BLOCK_OFFSETS)} AS "block", ${column('status')} AS "status", ${selectIsWithin(during)} AS "isCounted",
      MIN(${column('offset')}) AS "firstOffset", MAX(${column('offset')}) AS "lastOffset",
      COUNT(*) AS "count", SUM(MOD(${scattered} * ${scattered}, ${verbatim(PRIME)})) AS "checksum",
      MIN(${TIME_MS}) AS "firstMs", MAX(${TIME_MS}) AS "lastMs"
    FROM ${table(MESSAGES, null)}
    WHERE ${and(within(period), inSpan(span))}
    GROUP BY 1, 2, 3`);

  const firstBlock = Math.floor(span.firstOffset / BLOCK_OFFSETS);
  const sums = Array.from({ length: Math.ceil(span.endOffset / BLOCK_OFFSETS) - firstBlock }, () => ({
    counts: noCounts(),
    counted: null as OffsetRange | null,
    count: 0,
    checksum: 0,
    fromMs: Infinity,
    toMs: -Infinity,
  }));
  for (const { block, status, isCounted, firstOffset, lastOffset, count, checksum, firstMs, lastMs } of rows) {
    const sum = sums[block - firstBlock];
    if (isCounted) {
      sum.counts[status] += count;
      sum.counted = {
        partition: span.partition,
        firstOffset: Math.min(firstOffset, sum.counted?.firstOffset ?? Infinity),
        lastOffset: Math.max(lastOffset, sum.counted?.lastOffset ?? 0),
      };
    }
    sum.count += count;
    sum.checksum += checksum;
    sum.fromMs = Math.min(sum.fromMs, firstMs);
    sum.toMs = Math.max(sum.toMs, lastMs + 1);
  }

  const checksumBelow = runningChecksums();
  return sums.map(({ counts, counted, count, checksum, ...period }, at) => {
    const base = (firstBlock + at) * BLOCK_OFFSETS;
    const firstOffset = Math.max(span.firstOffset, base);
    const endOffset = Math.min(span.endOffset, base + BLOCK_OFFSETS);
    const expected = checksumBelow[endOffset - base] - checksumBelow[firstOffset - base];
    const isExact = count === endOffset - firstOffset && checksum === expected;
    return { span: { ...span, firstOffset, endOffset }, counts, counted, isExact, period: count > 0 ? period : null };
  });
}

/** 1 for a message within `period`, else 0. The bounds are literals, since Druid groups by the expression. */
export function selectIsWithin({ fromMs, toMs }: Period): Sql {
  const [from, to] = [fromMs, toMs].map((timeMs) => verbatim(Math.max(0, timeMs)));
  return sql`CASE WHEN ${TIME_MS} >= ${from} AND ${TIME_MS} < ${to} THEN 1 ELSE 0 END`;
}

export function noCounts(): StatusCounts {
  return { ACCEPTED: 0, REJECTED: 0, IGNORED: 0 };
}

/** For each place in a block, the checksum of all places before it, as the query above works it out. */
function runningChecksums(): number[] {
  const sums = [0];
  for (let place = 0; place < BLOCK_OFFSETS; place++) {
    const scattered = ((place + 1) * (place + 2) * SCATTER) % PRIME;
    sums.push(sums[place] + ((scattered * scattered) % PRIME));
  }
  return sums;
}
