import type { Period } from '../period.js';
import type { Flight } from './flight.js';
import { EDGE_MS, LONG_SILENCE_MS, LONGEST_HOLE_MS } from './split-at-silences.js';
import { TAXI_OUT_MS } from './split-legs.js';

/** How much beyond a cut has a say in where it falls. */
const CUT_CONTEXT_MS = TAXI_OUT_MS + EDGE_MS;

/**
 * `flights` were stitched from what an aircraft sent in `read`. Tells on which sides more could still change the ones
 * that overlap `wanted`. Where neither can, they are the flights that the aircraft's whole history gives.
 */
export function openSides(
  flights: readonly Flight[],
  wanted: Period,
  read: Period,
): { past: boolean; future: boolean } {
  // It may be in one hole all the while. Finding it before the hole is enough to follow it from there.
  if (flights.length === 0) return { past: wanted.fromMs - read.fromMs < LONGEST_HOLE_MS, future: false };

  const first = flights.findIndex((flight) => flight.toMs > wanted.fromMs);
  const last = flights.findLastIndex((flight) => flight.fromMs < wanted.toMs);
  return {
    past: first >= 0 && !hasFirmStart(flights[first], flights[first - 1], read),
    future: last >= 0 && !hasFirmEnd(flights[last], flights[last + 1], read),
  };
}

function hasFirmStart(flight: Flight, before: Flight | undefined, read: Period): boolean {
  if (!before) return flight.fromMs - read.fromMs > longestSilenceMs(flight.startsOnGround);
  const parted = flight.fromMs - before.lastSeenMs > LONG_SILENCE_MS;
  if (parted && (before.endsOnGround || flight.startsOnGround)) return true;
  return ((parted ? null : before.landingMs) ?? before.lastSeenMs) - read.fromMs > CUT_CONTEXT_MS;
}

function hasFirmEnd(flight: Flight, after: Flight | undefined, read: Period): boolean {
  if (!after) return read.toMs - flight.lastSeenMs > longestSilenceMs(flight.endsOnGround);
  return read.toMs - after.fromMs > CUT_CONTEXT_MS;
}

function longestSilenceMs(onGround: boolean): number {
  return onGround ? LONG_SILENCE_MS : LONGEST_HOLE_MS;
}
