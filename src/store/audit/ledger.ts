import type { Period } from '../../model/period.js';
import type { StatusCounts } from './offset-blocks.js';

export type LedgerOutcome = 'BALANCED' | 'UNBALANCED' | 'UNVERIFIABLE';

/** Both ends included. */
export interface OffsetRange {
  partition: number;
  firstOffset: number;
  lastOffset: number;
}

/** The records that a ledger covers. With both periods, those that are in both. */
export interface LedgerScope {
  /** By the raw record's own timestamp. */
  recorded?: Period;
  /** By message time. */
  during?: Period;
}

export interface Tally {
  offsets: OffsetRange[];
  raw: number;
  stored: StatusCounts;
  inTransit: number;
  /** Stored, and no longer in the log. */
  expired: number;
  /** In the log, and past the store's retention. */
  retired: number;
  missing: OffsetRange[];
  doubled: OffsetRange[];
  /** Offsets that a log without gaps has no record for. Each is also in `missing` or `doubled`. */
  holes: OffsetRange[];
}

export interface Ledger extends Omit<Tally, 'holes'> {
  outcome: LedgerOutcome;
  reason: string | null;
  checkedAtMs: number;
}

/** Extends the partition's range in `ranges`, which is the last one if it exists, to `lastOffset`. */
export function coverOffsets(ranges: OffsetRange[], range: OffsetRange): void {
  const last = ranges.at(-1);
  if (last?.partition === range.partition) last.lastOffset = range.lastOffset;
  else ranges.push({ ...range });
}

/** Adds an offset that follows all those in `ranges`. */
export function extendRanges(ranges: OffsetRange[], partition: number, offset: number): void {
  const last = ranges.at(-1);
  if (last?.partition === partition && last.lastOffset === offset - 1) last.lastOffset = offset;
  else ranges.push({ partition, firstOffset: offset, lastOffset: offset });
}
