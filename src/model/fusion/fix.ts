import type { TimedPoint } from '../fits.js';
import type { Point } from '../geometry.js';
import { SECOND_MS } from '../period.js';

/** Where one receiver says an aircraft was. A reading that holds a position is one. */
export interface Fix extends TimedPoint {
  receiverId: string;
}

/** Decoders round one broadcast to five or to six decimals. */
const SAME_PLACE_DEG = 6e-6;

/** How far apart working receivers stamp one broadcast. */
export const SAME_BROADCAST_MS = 2 * SECOND_MS;

/** A receiver this far behind the others has lost the aircraft or has a slow clock, and must not hold a live track up. */
export const BEHIND_MS = 10 * SECOND_MS;

/** No search among neighbouring fixes goes further, so that a flood of them in one instant costs linear time. */
export const MAX_SEARCH = 2048;

export function isSameDegree(a: number, b: number): boolean {
  return Math.abs(a - b) <= SAME_PLACE_DEG;
}

export function isSamePlace(a: Point, b: Point): boolean {
  return isSameDegree(a.latitude, b.latitude) && isSameDegree(a.longitude, b.longitude);
}

export function isSameBroadcast(a: Fix, b: Fix): boolean {
  return Math.abs(a.timeMs - b.timeMs) <= SAME_BROADCAST_MS && isSamePlace(a, b);
}
