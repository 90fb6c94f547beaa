import { ceilTo, DAY_MS, HOUR_MS, MINUTE_MS, type Period } from '../period.js';
import { isLasting, LASTING_MS } from './callsign-runs.js';
import { lastHeardMs } from './summary.js';
import { endOfLongestSilence, sliceOf, type Timeline } from './timeline.js';

/** Longer than a touch-and-go, or than backtracking for another circuit. */
const SHORTEST_STOP_MS = 5 * MINUTE_MS;
/** So much of a stop, at most, goes to the flight that leaves. */
export const TAXI_OUT_MS = 20 * MINUTE_MS;
/** Longer than any scheduled flight. What goes on after that is a beacon, a vehicle or a transponder left on. */
const OVERLONG_MS = 20 * HOUR_MS;
/** An overlong flight is cut at the next midnight, which bounds how far any question has to read. */
export const LONGEST_FLIGHT_MS = OVERLONG_MS + DAY_MS;

/** The legs within a stretch that no silence splits. Each period ends where the next begins. */
export function splitLegs(visit: Timeline): Period[] {
  let legs = [{ fromMs: visit.summaries[0].firstMs, toMs: lastHeardMs(visit.summaries) + 1 }];
  for (const findCuts of [callsignChanges, turnarounds, midnights]) {
    legs = legs.flatMap((leg) => cutAt(leg, findCuts(sliceOf(visit, leg), leg)));
  }
  return legs;
}

function cutAt(leg: Period, cutsMs: readonly number[]): Period[] {
  const inside = [...new Set(cutsMs)].filter((cutMs) => cutMs > leg.fromMs && cutMs < leg.toMs).sort((a, b) => a - b);
  return [leg.fromMs, ...inside].map((fromMs, index) => ({ fromMs, toMs: inside[index] ?? leg.toMs }));
}

function callsignChanges(timeline: Timeline): number[] {
  return timeline.callsigns.filter(isLasting).flatMap((run, index, runs) => {
    const before = runs[index - 1];
    if (!before || before.callsign === run.callsign) return [];
    // After a silence the first lines have no callsign, or still the old one, and belong to the new flight.
    return endOfLongestSilence(timeline, before.lastMs - LASTING_MS, run.firstMs) ?? run.firstMs;
  });
}

function turnarounds(timeline: Timeline): number[] {
  return timeline.phases.flatMap((stop, index) => {
    const takeoffMs = timeline.phases[index + 1]?.firstMs;
    if (!stop.onGround || index === 0 || takeoffMs === undefined) return [];
    if (takeoffMs - stop.firstMs < SHORTEST_STOP_MS) return [];
    const earliestMs = Math.max(stop.firstMs + SHORTEST_STOP_MS / 2, takeoffMs - TAXI_OUT_MS);
    const silenceEndMs = endOfLongestSilence(timeline, Math.max(stop.firstMs + 1, takeoffMs - TAXI_OUT_MS), takeoffMs);
    return silenceEndMs ?? Math.min(takeoffMs, firstMessageFrom(timeline, earliestMs));
  });
}

function midnights(timeline: Timeline, leg: Period): number[] {
  const cutsMs: number[] = [];
  for (let midnightMs = ceilTo(leg.fromMs + OVERLONG_MS, DAY_MS); midnightMs < leg.toMs; midnightMs += DAY_MS) {
    cutsMs.push(firstMessageFrom(timeline, midnightMs));
  }
  return cutsMs;
}

function firstMessageFrom({ summaries }: Timeline, timeMs: number): number {
  return summaries.find((summary) => summary.firstMs >= timeMs)?.firstMs ?? Infinity;
}
