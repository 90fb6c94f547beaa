import { fits } from '../fits.js';
import { distanceKm } from '../geometry.js';
import { HOUR_MS, MINUTE_MS } from '../period.js';
import { mainCallsign } from './callsign-runs.js';
import { lastHeardMs, type Summary } from './summary.js';
import { timelineOf, type TimedSighting } from './timeline.js';

/** The shortest turnaround. No shorter silence ends a flight. */
export const TURNAROUND_MS = 15 * MINUTE_MS;
/** A longer silence ends a flight unless the aircraft evidently flew on. */
export const LONG_SILENCE_MS = 30 * MINUTE_MS;
/** The longest hole where there are no positions to show that it flew on, only its callsign and its height. */
const LONGEST_UNLOCATED_HOLE_MS = HOUR_MS;
/** The longest hole where there is no callsign to show that it is the same flight. */
export const LONGEST_UNNAMED_HOLE_MS = 2 * HOUR_MS;
/** A crossing of the Pacific. */
export const LONGEST_HOLE_MS = 12 * HOUR_MS;
/** How much to each side of a silence is looked at. */
export const EDGE_MS = 10 * MINUTE_MS;

const LOW_FT = 5000;
const CRUISE_FT = 10_000;
/** Averages that leave no time for a stop: across a long silence, and for a light aircraft across a short one. */
const CRUISING_KMH = 300;
const UNDER_WAY_KMH = 150;

/** The aircraft just before or just after a silence. */
interface Edge {
  onGround: boolean;
  altitudeFt: number | undefined;
  sighting: TimedSighting | undefined;
  callsign: string | null;
}

/** An aircraft's summaries, in order of their first message, cut at each silence that a flight does not outlast. */
export function splitAtSilences(summaries: readonly Summary[]): Summary[][] {
  const visits: Summary[][][] = [];
  let before: Summary[] | undefined;
  for (const after of unbrokenStretches(summaries)) {
    if (before && !endsFlight(before, after)) visits[visits.length - 1].push(after);
    else visits.push([after]);
    before = after;
  }
  return visits.map((stretches) => stretches.flat());
}

function unbrokenStretches(summaries: readonly Summary[]): Summary[][] {
  const stretches: Summary[][] = [];
  let heardMs = -Infinity;
  for (const summary of summaries) {
    if (summary.firstMs - heardMs > TURNAROUND_MS) stretches.push([]);
    stretches[stretches.length - 1].push(summary);
    heardMs = Math.max(heardMs, summary.lastMs);
  }
  return stretches;
}

function endsFlight(earlier: readonly Summary[], later: readonly Summary[]): boolean {
  const fromMs = lastHeardMs(earlier);
  const toMs = later[0].firstMs;
  const silenceMs = toMs - fromMs;
  if (silenceMs > LONGEST_HOLE_MS) return true;

  const justBefore = earlier.filter((summary) => summary.lastMs >= fromMs - EDGE_MS);
  const justAfter = later.filter((summary) => summary.firstMs <= toMs + EDGE_MS);
  const before = edgeOf(justBefore, -1);
  const after = edgeOf(justAfter, 0);
  const grounded = before.onGround || after.onGround;
  const speedKmh = impliedSpeedKmh(before.sighting, after.sighting);
  if (silenceMs <= LONG_SILENCE_MS) {
    return isLow(before) && isLow(after) && (grounded || (speedKmh ?? 0) <= UNDER_WAY_KMH);
  }

  const named = before.callsign !== null && after.callsign !== null;
  if (grounded || (named && before.callsign !== after.callsign)) return true;
  const cruising = isCruising(before) && isCruising(after);
  if (speedKmh === null) return !(named && cruising && silenceMs <= LONGEST_UNLOCATED_HOLE_MS);
  return speedKmh <= CRUISING_KMH || !(named || (cruising && silenceMs <= LONGEST_UNNAMED_HOLE_MS));
}

function edgeOf(summaries: readonly Summary[], end: 0 | -1): Edge {
  const { phases, altitudes, sightings, callsigns } = timelineOf(summaries);
  return {
    onGround: phases.at(end)?.onGround ?? false,
    altitudeFt: altitudes.at(end)?.altitudeFt,
    sighting: sightings.at(end),
    callsign: mainCallsign(callsigns),
  };
}

/** Null without both positions; 0 where no aircraft can have been at both. */
function impliedSpeedKmh(from: TimedSighting | undefined, to: TimedSighting | undefined): number | null {
  if (!from || !to) return null;
  return fits(from, to) ? distanceKm(from, to) / ((to.timeMs - from.timeMs) / HOUR_MS) : 0;
}

function isLow({ onGround, altitudeFt }: Edge): boolean {
  return onGround || (altitudeFt !== undefined && altitudeFt < LOW_FT);
}

function isCruising({ altitudeFt }: Edge): boolean {
  return altitudeFt !== undefined && altitudeFt > CRUISE_FT;
}
