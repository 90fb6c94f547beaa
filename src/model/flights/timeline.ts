import type { Sighting } from '../airports/airport-at.js';
import { isWithin, MINUTE_MS, SECOND_MS, type Period } from '../period.js';
import { callsignRuns, type CallsignRun } from './callsign-runs.js';
import { phases, type Phase } from './phases.js';
import type { Altitude, Summary } from './summary.js';

export interface TimedSighting extends Sighting {
  timeMs: number;
}

/** What some summaries of one aircraft tell, each list in time order. */
export interface Timeline {
  summaries: readonly Summary[];
  sightings: readonly TimedSighting[];
  altitudes: readonly Altitude[];
  phases: readonly Phase[];
  callsigns: readonly CallsignRun[];
}

/** An altitude goes with a position if they are no further apart. An approach loses 400 ft in that time. */
const SAME_MOMENT_MS = 30 * SECOND_MS;
/** A shorter silence is weak reception and says nothing. */
const TELLING_SILENCE_MS = MINUTE_MS;

/** `summaries` are in order of their first message. */
export function timelineOf(summaries: readonly Summary[]): Timeline {
  return {
    summaries,
    sightings: summaries.flatMap(sightingsIn).sort(byTime),
    altitudes: summaries.flatMap((summary) => summary.altitudes).sort(byTime),
    phases: phases(summaries),
    callsigns: callsignRuns(summaries),
  };
}

/** The part of a timeline in a period. Summaries, phases and callsigns that reach into it are kept whole. */
export function sliceOf(timeline: Timeline, period: Period): Timeline {
  const reaches = (span: { firstMs: number; lastMs: number }) =>
    span.firstMs < period.toMs && span.lastMs >= period.fromMs;
  const falls = ({ timeMs }: { timeMs: number }) => isWithin(timeMs, period);
  return {
    summaries: timeline.summaries.filter(reaches),
    sightings: timeline.sightings.filter(falls),
    altitudes: timeline.altitudes.filter(falls),
    phases: timeline.phases.filter(reaches),
    callsigns: timeline.callsigns.filter(reaches),
  };
}

/** The first message after the longest silence that ends from `fromMs` to `toMs`, both included. */
export function endOfLongestSilence({ summaries }: Timeline, fromMs: number, toMs: number): number | null {
  let endMs: number | null = null;
  let longestMs = TELLING_SILENCE_MS;
  let heardMs = summaries[0].firstMs;
  for (const { firstMs, lastMs } of summaries) {
    if (firstMs >= fromMs && firstMs <= toMs && firstMs - heardMs >= longestMs) {
      longestMs = firstMs - heardMs;
      endMs = firstMs;
    }
    heardMs = Math.max(heardMs, lastMs);
  }
  return endMs;
}

function sightingsIn({ positions, altitudes, onGround }: Summary): TimedSighting[] {
  return positions.map(({ timeMs, latitude, longitude }, end) => {
    const altitude = altitudes.at(end);
    const current = altitude !== undefined && Math.abs(altitude.timeMs - timeMs) <= SAME_MOMENT_MS;
    return { timeMs, latitude, longitude, altitudeFt: current ? altitude.altitudeFt : null, onGround };
  });
}

function byTime(a: { timeMs: number }, b: { timeMs: number }): number {
  return a.timeMs - b.timeMs;
}
