import { type AircraftState, holdsPosition, type Reading } from '../report.js';
import { STATE_EXPIRY_MS, VALUE_FIELDS, type ValueField } from './fields.js';
import { findSightings } from './find-sightings.js';
import { LatestValues } from './latest-values.js';
import { makeState, receiversOf } from './make-report.js';

/**
 * What was known of an aircraft at an instant, with no hindsight; null if it had been silent for a minute. It needs that
 * minute's position readings, and each receiver's last reading, overall and for each field. If any reading declares an
 * emergency, it also needs all unexpired squawks and emergency flags.
 */
export function fuseState(
  address: string,
  atMs: number,
  readings: readonly Reading[],
  fields: readonly ValueField[] = VALUE_FIELDS,
): AircraftState | null {
  const known = readings.filter((reading) => reading.timeMs <= atMs);
  const fresh = known.filter((reading) => atMs - reading.timeMs < STATE_EXPIRY_MS);
  if (fresh.length === 0) return null;

  const { sightings, isOutvoted } = findSightings(fresh.filter(holdsPosition), () => 0);
  const latest = new LatestValues(fields);
  for (const reading of known) latest.add(reading, isOutvoted(reading));
  const lastSeenMs = fresh.reduce((newestMs, reading) => Math.max(newestMs, reading.timeMs), -Infinity);
  const hearing = { address, atMs, lastSeenMs, receiverIds: receiversOf(fresh) };
  return makeState(hearing, sightings.at(-1), latest.sourcesAt(atMs));
}
