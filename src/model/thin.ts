import type { TimedPoint } from './fits.js';
import { RADIANS_PER_DEGREE } from './geometry.js';
import type { Period } from './period.js';

/** Below this depth a span is halved instead of split at its farthest point, so that no shape takes quadratic time. */
const MAX_DEPTH = 48;
/** Ranks a point just below the one that split its span off, and spreads the points of a perfectly even stretch. */
const NUDGE = 1e-12;
/** Above any distance on the unit sphere. */
const GAP_RANK = 10;

/**
 * The indices, in order, of the `count` points that draw a track best: its ends, then the ends of its gaps, longest
 * first, then the points that Douglas and Peucker's method would drop last.
 */
export function thin(points: readonly TimedPoint[], gaps: readonly Period[], count: number): number[] {
  const ranks = new Float64Array(points.length);
  const vectors = Float64Array.from(points.flatMap(unitVector));
  let start = 0;
  let nextGap = 0;
  for (let index = 0; index < points.length; index++) {
    const gap = gaps[nextGap];
    const endsAtGap = gap !== undefined && points[index + 1].timeMs === gap.toMs;
    if (!endsAtGap && index < points.length - 1) continue;
    rankBetween(vectors, ranks, start, index, GAP_RANK, 0);
    if (!endsAtGap) break;
    ranks[index + 1] = GAP_RANK + gap.toMs - gap.fromMs;
    ranks[index] = Math.max(ranks[index], ranks[index + 1]);
    start = index + 1;
    nextGap++;
  }
  ranks[0] = ranks[points.length - 1] = Number.MAX_VALUE;
  return [...points.keys()]
    .sort((a, b) => ranks[b] - ranks[a])
    .slice(0, count)
    .sort((a, b) => a - b);
}

function rankBetween(
  vectors: Float64Array,
  ranks: Float64Array,
  first: number,
  last: number,
  ceiling: number,
  depth: number,
): void {
  if (last - first < 2) return;
  let split = (first + last) >> 1;
  let farthest = offChord(vectors, split, first, last);
  for (let index = first + 1; index < last && depth < MAX_DEPTH; index++) {
    const away = offChord(vectors, index, first, last);
    if (away > farthest) [split, farthest] = [index, away];
  }
  ranks[split] = Math.min(Math.sqrt(farthest) + (last - first) * NUDGE, ceiling - NUDGE);
  rankBetween(vectors, ranks, first, split, ranks[split], depth + 1);
  rankBetween(vectors, ranks, split, last, ranks[split], depth + 1);
}

/** The squared distance from a point to the straight segment between two others. In space, poles and meridians are no special case. */
function offChord(vectors: Float64Array, point: number, first: number, last: number): number {
  let along = 0;
  let chord = 0;
  for (let axis = 0; axis < 3; axis++) {
    const step = vectors[3 * last + axis] - vectors[3 * first + axis];
    along += step * (vectors[3 * point + axis] - vectors[3 * first + axis]);
    chord += step * step;
  }
  const share = chord > 0 ? Math.max(0, Math.min(1, along / chord)) : 0;
  let squared = 0;
  for (let axis = 0; axis < 3; axis++) {
    const start = vectors[3 * first + axis];
    squared += (vectors[3 * point + axis] - start - share * (vectors[3 * last + axis] - start)) ** 2;
  }
  return squared;
}

function unitVector(point: TimedPoint): number[] {
  const north = point.latitude * RADIANS_PER_DEGREE;
  const east = point.longitude * RADIANS_PER_DEGREE;
  return [Math.cos(north) * Math.cos(east), Math.cos(north) * Math.sin(east), Math.sin(north)];
}
