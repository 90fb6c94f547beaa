import { type AircraftFilter, isLocated, matchesFilter } from '../../model/aircraft-filter.js';
import type { Area } from '../../model/area.js';
import { type Point, pointAt } from '../../model/geometry.js';
import { skyEvent, type SkyEvent } from '../sky-event.js';
import type { Sky } from '../sky.js';

/** Hysteresis: an aircraft has left once it is this far out, so that noise along an edge raises no events. */
const MARGIN_KM = 0.5;
/** Likewise for the altitude bounds. It is one step of Mode C. */
const MARGIN_FT = 100;
const COMPASS_DEG = [0, 45, 90, 135, 180, 225, 270, 315];

/**
 * Reports ENTERED_AREA when an aircraft comes to match `filter`, and LEFT_AREA when it stops matching or is lost. It also
 * reports LOST for an aircraft whose last state fails `filter` only by a margin or for lack of a position.
 */
export function watchArea(
  sky: Sky,
  filter: AircraftFilter & { area: Area },
  report: (event: SkyEvent) => void,
  signal: AbortSignal,
): void {
  const { area, ...entryConditions } = filter;
  const stayConditions = addAltitudeMargin(entryConditions);
  const { states } = sky.airspace({ filter: { area }, nearestTo: null, first: Infinity });
  /** Addresses, by the last known position alone. */
  const inArea = new Set(states.map((state) => state.address));
  /** The addresses in `inArea` that have entered and not left. */
  const entered = new Set(
    states.filter((state) => matchesFilter(state, entryConditions)).map((state) => state.address),
  );

  sky.onEvent((event) => {
    const { kind, state } = event;
    if (kind !== 'LOST' || !inArea.delete(state.address)) return;
    const hadEntered = entered.delete(state.address);
    if (hadEntered) report({ ...event, kind: 'LEFT_AREA' });
    if ((hadEntered || matchesFilter(state, entryConditions)) && !matchesFilter(state, filter)) report(event);
  }, signal);

  sky.onChangeNear(
    area,
    (state) => {
      const { address } = state;
      const isInside = isLocated(state) && area.contains(state);
      if (isInside) inArea.add(address);
      else if (!inArea.has(address)) return;
      else if (isLocated(state) && !isAtEdge(state, area)) inArea.delete(address);

      if (!entered.has(address)) {
        if (!isInside || !matchesFilter(state, entryConditions)) return;
        entered.add(address);
        report(skyEvent('ENTERED_AREA', state));
      } else if (!isLocated(state) || !inArea.has(address) || !matchesFilter(state, stayConditions)) {
        entered.delete(address);
        report(skyEvent('LEFT_AREA', state));
      }
    },
    signal,
  );
}

function addAltitudeMargin(filter: AircraftFilter): AircraftFilter {
  const { minAltitudeFt, maxAltitudeFt } = filter;
  return {
    ...filter,
    minAltitudeFt: minAltitudeFt === undefined ? undefined : minAltitudeFt - MARGIN_FT,
    maxAltitudeFt: maxAltitudeFt === undefined ? undefined : maxAltitudeFt + MARGIN_FT,
  };
}

function isAtEdge(point: Point, area: Area): boolean {
  return COMPASS_DEG.some((courseDeg) => area.contains(pointAt(point, courseDeg, MARGIN_KM)));
}
