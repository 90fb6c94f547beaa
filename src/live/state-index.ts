import { type AircraftFilter, isLocated, matchesFilter } from '../model/aircraft-filter.js';
import { type Airspace, type AirspaceView, arrange } from '../model/airspace.js';
import { circleArea } from '../model/area.js';
import { EARTH_RADIUS_KM, type Point } from '../model/geometry.js';
import type { AircraftState } from '../model/report.js';
import { RankedStates } from './ranked-states.js';

const FIRST_SEARCH_KM = 50;

/** The current states, and the views of them. */
export class StateIndex {
  readonly #states = new RankedStates();
  revision = 0;

  get size(): number {
    return this.#states.size;
  }

  get(address: string): AircraftState | null {
    return this.#states.get(address);
  }

  set(state: AircraftState): void {
    state.revision = ++this.revision;
    this.#states.set(state);
  }

  delete(address: string): void {
    this.#states.delete(address);
    this.revision++;
  }

  airspace(view: AirspaceView, timeMs: number): Airspace {
    const { addresses, area } = view.filter;
    if (view.nearestTo && !addresses && !area) return this.#nearest(view, view.nearestTo, timeMs);
    return arrange(this.#matching(view.filter), view, timeMs);
  }

  /** Widens a circle until it holds enough, so that "the ten nearest" does not sort the whole sky. */
  #nearest(view: AirspaceView, center: Point, timeMs: number): Airspace {
    const { filter, first } = view;
    const totalCount = isEmptyBut(filter, 'area')
      ? this.#states.locatedCount
      : this.#matching(filter).filter(isLocated).length;
    for (let radiusKm = FIRST_SEARCH_KM; radiusKm < EARTH_RADIUS_KM && first < totalCount; radiusKm *= 2) {
      const matches = this.#matching({ ...filter, area: circleArea(center, radiusKm) });
      if (matches.length >= first) return { ...arrange(matches, view, timeMs), totalCount };
    }
    return arrange(this.#matching(filter), view, timeMs);
  }

  /** By address. */
  #matching(filter: AircraftFilter): AircraftState[] {
    const { addresses, area } = filter;
    const states = addresses ? this.#states.among(addresses) : area ? this.#states.inside(area) : this.#states.all();
    if (isEmptyBut(filter, addresses ? 'addresses' : 'area')) return states;
    const rest = addresses ? filter : { ...filter, area: undefined };
    return states.filter((state) => matchesFilter(state, rest));
  }
}

function isEmptyBut(filter: AircraftFilter, met: keyof AircraftFilter): boolean {
  for (const name in filter) if (name !== met && filter[name as keyof AircraftFilter] !== undefined) return false;
  return true;
}
