/** Sorted ranges of sequence numbers that do not touch, each from its first up to but not including its end. */
export type SequenceRanges = readonly (readonly [first: number, end: number])[];

export function mergeRanges(ranges: SequenceRanges): SequenceRanges {
  const merged: [number, number][] = [];
  for (const [first, end] of ranges.toSorted((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && first <= last[1]) last[1] = Math.max(last[1], end);
    else merged.push([first, end]);
  }
  return merged;
}

/** The numbers from `first` up to `end` that no range holds. */
export function* missingFrom(ranges: SequenceRanges, first: number, end: number): Generator<number> {
  let next = first;
  for (const range of [...ranges, [end, end]]) {
    for (; next < Math.min(range[0], end); next++) yield next;
    next = Math.max(next, range[1]);
  }
}
