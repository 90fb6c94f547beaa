import { mergeRanges, type SequenceRanges } from '../../src/log/sequence-ranges.js';
import { MINUTE_MS, type Period } from '../../src/model/period.js';

/** A recording does not cover a longer gap between its lines: it may be two files joined, or have one stray date. */
const MAX_GAP_MS = 10 * MINUTE_MS;
/** Each period costs one query of the store. */
export const MAX_PERIODS = 16;

/** Collects the periods that a recording covers, from line times in any order. */
export class CoveredPeriods {
  /** Each range is extended by `MAX_GAP_MS`, so that ranges merge across shorter gaps. */
  #ranges: (readonly [number, number])[] = [];
  #mergedCount = 0;
  #fromMs = Infinity;
  #lastMs = -Infinity;

  add(timeMs: number): void {
    if (timeMs < this.#fromMs - MAX_GAP_MS || timeMs > this.#lastMs + MAX_GAP_MS) this.#closeRange();
    this.#fromMs = Math.min(this.#fromMs, timeMs);
    this.#lastMs = Math.max(this.#lastMs, timeMs);
  }

  /** Sorted and disjoint. */
  getPeriods(): Period[] {
    this.#closeRange();
    return toPeriods(mergeRanges(this.#ranges), MAX_GAP_MS);
  }

  #closeRange(): void {
    if (this.#fromMs <= this.#lastMs) this.#ranges.push([this.#fromMs, this.#lastMs + 1 + MAX_GAP_MS]);
    [this.#fromMs, this.#lastMs] = [Infinity, -Infinity];
    if (this.#ranges.length <= 2 * this.#mergedCount) return;
    this.#ranges = [...mergeRanges(this.#ranges)];
    this.#mergedCount = this.#ranges.length;
  }
}

/** At most `MAX_PERIODS` sorted, disjoint periods that contain `periods`. The shortest gaps are closed first. */
export function coalescePeriods(periods: readonly Period[]): Period[] {
  for (let gapMs = MAX_GAP_MS; ; gapMs *= 2) {
    const merged = mergeRanges(periods.map(({ fromMs, toMs }) => [fromMs, toMs + gapMs]));
    if (merged.length <= MAX_PERIODS) return toPeriods(merged, gapMs);
  }
}

/** A negative `marginMs` shrinks the period. */
export function padPeriod({ fromMs, toMs }: Period, marginMs: number): Period {
  return { fromMs: fromMs - marginMs, toMs: toMs + marginMs };
}

/** The shortest period that contains sorted, non-empty `periods`. */
export function getEnclosingPeriod(periods: readonly Period[]): Period {
  return { fromMs: periods[0].fromMs, toMs: periods.at(-1)!.toMs };
}

function toPeriods(ranges: SequenceRanges, extensionMs: number): Period[] {
  return ranges.map(([fromMs, endMs]) => ({ fromMs, toMs: endMs - extensionMs }));
}
