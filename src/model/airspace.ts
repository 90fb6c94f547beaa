import { type AircraftFilter, isLocated, matchesFilter } from './aircraft-filter.js';
import { distanceKm, type Point } from './geometry.js';
import { compareText } from './message.js';
import type { AircraftState } from './report.js';

export interface AirspaceView {
  filter: AircraftFilter;
  nearestTo: Point | null;
  first: number;
}

export interface Airspace {
  timeMs: number;
  states: readonly AircraftState[];
  /** Before the cap. */
  totalCount: number;
}

/** The states that match, nearest first or else by address, up to the cap. */
export function airspaceOf(candidates: readonly AircraftState[], view: AirspaceView, timeMs: number): Airspace {
  const matches = candidates.filter((state) => matchesFilter(state, view.filter));
  return arrange(
    matches.sort((a, b) => compareText(a.address, b.address)),
    view,
    timeMs,
  );
}

/** The same, from the states that match, by address. */
export function arrange(matches: readonly AircraftState[], view: AirspaceView, timeMs: number): Airspace {
  const sorted = view.nearestTo ? nearestFirst(matches, view.nearestTo) : matches;
  return {
    timeMs,
    states: sorted.length > view.first ? sorted.slice(0, view.first) : sorted,
    totalCount: sorted.length,
  };
}

function nearestFirst(states: readonly AircraftState[], point: Point): AircraftState[] {
  return states
    .filter(isLocated)
    .map((state) => ({ state, awayKm: distanceKm(point, state) }))
    .sort((a, b) => a.awayKm - b.awayKm)
    .map(({ state }) => state);
}
