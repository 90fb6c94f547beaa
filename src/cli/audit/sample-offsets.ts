import type { OffsetRange } from '../../store/audit/ledger.js';

/** A run of neighbours costs one query and one read of the log, as a single message would. */
const RUN_LENGTH = 25;

/** About `size` offsets, as short runs: one at a random place in each equal share of the ranges. All, if that few. */
export function sampleOffsets(ranges: OffsetRange[], size: number, random: () => number): OffsetRange[] {
  const lengthOf = (range: OffsetRange): number => range.lastOffset - range.firstOffset + 1;
  const total = ranges.reduce((sum, range) => sum + lengthOf(range), 0);
  if (size >= total) return ranges;
  return ranges.flatMap((range) => {
    const wanted = Math.ceil((size * lengthOf(range)) / total);
    const runCount = Math.ceil(wanted / RUN_LENGTH);
    const share = Math.floor(lengthOf(range) / runCount);
    const length = Math.min(share, Math.ceil(wanted / runCount));
    return Array.from({ length: runCount }, (_, run) => {
      const firstOffset = range.firstOffset + run * share + Math.floor(random() * (share - length + 1));
      return { partition: range.partition, firstOffset, lastOffset: firstOffset + length - 1 };
    });
  });
}
