import { distanceKm, KM_PER_DEGREE, KM_PER_NAUTICAL_MILE, type Point } from './geometry.js';
import { HOUR_MS } from './period.js';

export interface TimedPoint extends Point {
  timeMs: number;
}

/** Faster than any civil aircraft with the jet stream behind it. */
const TOP_SPEED_KM_PER_MS = (1000 * KM_PER_NAUTICAL_MILE) / HOUR_MS;
/** Multilateration is noisy and stamps jitter: with no slack, a fifth of real MLAT positions would not fit. */
const SLACK_KM = 2;

/** Whether one aircraft can have been at both. */
export function fits(a: TimedPoint, b: TimedPoint): boolean {
  const reachKm = SLACK_KM + TOP_SPEED_KM_PER_MS * Math.abs(a.timeMs - b.timeMs);
  // The way along a meridian and the equator is never the shorter one, and takes no trigonometry.
  const detourKm = KM_PER_DEGREE * (Math.abs(a.latitude - b.latitude) + Math.abs(a.longitude - b.longitude));
  return detourKm <= reachKm || distanceKm(a, b) <= reachKm;
}
