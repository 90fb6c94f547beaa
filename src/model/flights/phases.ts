import { MINUTE_MS } from '../period.js';
import type { Summary } from './summary.js';

/** An unbroken stretch on the ground, or in the air. */
export interface Phase {
  onGround: boolean;
  firstMs: number;
  lastMs: number;
}

interface Mark {
  timeMs: number;
  onGround: boolean;
  /** Whether a summary starts here. If it ends here, it was already going on when the mark before it was made. */
  opens: boolean;
}

/** Above every airport: a ground flag up there is a fault. */
export const HIGHEST_GROUND_FT = 15_000;
/** Fewer flags than this, with no position among them, may be bit errors. */
const TELLING_FLAG_COUNT = 5;
/** Receivers' clocks can make the two sides of a take-off overlap by this much. */
const CLOCK_OVERLAP_MS = MINUTE_MS;

/** Ground and air by turns. */
export function phases(summaries: readonly Summary[]): Phase[] {
  const buckets = [...Map.groupBy(summaries, (summary) => summary.bucketMs).values()];
  const marks = buckets.flatMap((bucket) => bucket.flatMap((summary) => marksOf(summary, bucket)));
  const found: Phase[] = [];
  for (const { timeMs, onGround, opens } of marks.sort((a, b) => a.timeMs - b.timeMs)) {
    const current = found.at(-1);
    if (current?.onGround === onGround) current.lastMs = timeMs;
    else found.push({ onGround, firstMs: opens || !current ? timeMs : current.lastMs + 1, lastMs: timeMs });
  }
  return found;
}

/** Positions are believed. Flags alone are noisy, and count only where the opposite flag was not sent meanwhile. */
function marksOf(summary: Summary, bucket: readonly Summary[]): Mark[] {
  const located = summary.positionCount > 0;
  // Only airborne positions carry an altitude, whatever a decoder does with the flag.
  const onGround = summary.onGround ?? (located && summary.altitudes.length > 0 ? false : null);
  if (onGround === null || (onGround && summary.altitudes.some((end) => end.altitudeFt > HIGHEST_GROUND_FT))) return [];
  if (!located && (summary.messageCount < TELLING_FLAG_COUNT || bucket.some((other) => contests(other, summary)))) {
    return [];
  }
  return [
    { timeMs: summary.positions.at(0)?.timeMs ?? summary.firstMs, onGround, opens: true },
    { timeMs: summary.positions.at(-1)?.timeMs ?? summary.lastMs, onGround, opens: false },
  ];
}

function contests(other: Summary, summary: Summary): boolean {
  if (other.positionCount > 0) return true;
  const overlapMs = Math.min(other.lastMs, summary.lastMs) - Math.max(other.firstMs, summary.firstMs);
  return other.onGround === !summary.onGround && overlapMs > CLOCK_OVERLAP_MS;
}
