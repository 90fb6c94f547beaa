import { MINUTE_MS } from '../period.js';
import type { Flight } from './flight.js';
import { TURNAROUND_MS } from './split-at-silences.js';

/** An aircraft that falls silent on its final approach has landed by then. */
const FINAL_APPROACH_MS = 3 * MINUTE_MS;

export function isInProgress(flight: Flight, nowMs: number): boolean {
  if (flight.followed || flight.landed) return false;
  return nowMs - flight.lastSeenMs <= (flight.destination ? FINAL_APPROACH_MS : TURNAROUND_MS);
}
