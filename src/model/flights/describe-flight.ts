import { airportAt } from '../airports/airport-at.js';
import type { Airport } from '../airports/airport.js';
import { isWithin, MINUTE_MS, type Period } from '../period.js';
import { mainCallsign } from './callsign-runs.js';
import type { Flight } from './flight.js';
import type { Phase } from './phases.js';
import type { Altitude } from './summary.js';
import type { TimedSighting, Timeline } from './timeline.js';

/** With a longer silence between ground and air, the moment of a take-off or a landing was not seen. */
const LONGEST_UNSEEN_MS = 3 * MINUTE_MS;
/** More than barometric noise: it tells a climb-out from an approach. */
const CLIMB_FT = 500;
/** An aircraft this far above an airport is not on it, whatever the day's air pressure. */
const ALOFT_FT = 1500;

/** `timeline` is the slice for `leg`. */
export function describeFlight(timeline: Timeline, leg: Period, followed: boolean): Flight {
  const { summaries, sightings, altitudes, phases } = timeline;
  const ends = summaries.flatMap((summary) => [summary.firstMs, summary.lastMs]);
  const maxAltitudeFt = highestAltitudeFt(timeline, leg);
  const startsOnGround = phases.at(0)?.onGround ?? false;
  const endsOnGround = phases.at(-1)?.onGround ?? false;
  const flew = phases.length !== 1 || !startsOnGround;
  const first = sightings.at(0);
  const last = sightings.at(-1);
  const before = altitudes.filter(({ timeMs }) => first && timeMs < first.timeMs);
  const after = altitudes.filter(({ timeMs }) => last && timeMs > last.timeMs);
  const firstLocated = summaries.find((summary) => summary.positionCount > 0);
  return {
    address: summaries[0].address,
    fromMs: leg.fromMs,
    toMs: leg.toMs,
    callsign: mainCallsign(timeline.callsigns.filter((run) => isMostlyWithin(run, leg))),
    lastSeenMs: ends.reduce((latest, endMs) => (endMs < leg.toMs ? Math.max(latest, endMs) : latest), leg.fromMs),
    takeoffMs: startsOnGround ? changeMs(phases.at(0), phases.at(1)) : null,
    landingMs: endsOnGround ? changeMs(phases.at(-2), phases.at(-1)) : null,
    startsOnGround,
    endsOnGround,
    landed: flew && endsOnGround,
    followed,
    maxAltitudeFt,
    // An aircraft that is only seen taxiing may be leaving, or may have just arrived.
    origin: flew ? airportAtEnd(first, startsOnGround, before, maxAltitudeFt) : null,
    destination: flew ? airportAtEnd(last, endsOnGround, after, maxAltitudeFt) : null,
    lastPositionFromMs: last?.timeMs ?? (firstLocated ? Math.max(leg.fromMs, firstLocated.firstMs) : null),
  };
}

/** The flight before may have left a few lines of its callsign, but one that goes on through a cut is this one's too. */
function isMostlyWithin(run: { firstMs: number; lastMs: number }, leg: Period): boolean {
  return run.firstMs >= leg.fromMs || run.lastMs >= Math.min(leg.fromMs + MINUTE_MS, leg.toMs - 1);
}

/** Of a summary that two flights share, only the end in this one is known to be its own. */
function highestAltitudeFt({ summaries, altitudes }: Timeline, leg: Period): number | null {
  const own = summaries.filter((summary) => summary.altitudes.every(({ timeMs }) => isWithin(timeMs, leg)));
  const heights = [...own.flatMap((summary) => summary.maxAltitudeFt ?? []), ...altitudes.map((end) => end.altitudeFt)];
  return heights.length > 0 ? Math.max(...heights) : null;
}

function changeMs(from: Phase | undefined, to: Phase | undefined): number | null {
  return from && to && to.firstMs - from.lastMs <= LONGEST_UNSEEN_MS ? to.firstMs : null;
}

/** The airport at a flight's first or last position. `beyond` are the altitudes between that and the flight's own end. */
function airportAtEnd(
  sighting: TimedSighting | undefined,
  endsOnGround: boolean,
  beyond: readonly Altitude[],
  maxAltitudeFt: number | null,
): Airport | null {
  if (!sighting) return null;
  const climbs = sighting.altitudeFt !== null && (maxAltitudeFt ?? -Infinity) - sighting.altitudeFt >= CLIMB_FT;
  if (!(sighting.onGround ? endsOnGround : climbs)) return null;
  const airport = airportAt(sighting);
  const aloftFt = (airport?.elevationFt ?? Infinity) + ALOFT_FT;
  return beyond.some(({ altitudeFt }) => altitudeFt > aloftFt) ? null : airport;
}
