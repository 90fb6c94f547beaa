import { distanceKm, type Point } from '../geometry.js';
import { airportsWithin } from './airport-directory.js';
import type { Airport } from './airport.js';

export interface Sighting extends Point {
  altitudeFt: number | null;
  onGround: boolean | null;
}

/** From an airport's reference point to the far end of its runways. */
export const LARGE_AIRPORT_KM = 7;
const OTHER_AIRPORT_KM = 3.5;
/** Circuits and overflights are higher than this above the field. */
const LOW_FT = 1000;
/** How far out an aircraft on a 3° approach is at `LOW_FT`. */
const APPROACH_KM = 6;
/** An aircraft that low may be bound for any airport this close, so a second one makes it unclear. */
const RIVAL_KM = 11;

/** The airport that an aircraft is on, or is about to land at or has just left. Null rather than a guess. */
export function airportAt(sighting: Sighting): Airport | null {
  const near = airportsWithin(sighting, RIVAL_KM);
  if (sighting.onGround) {
    const covers = (airport: Airport) =>
      distanceKm(airport, sighting) <= (airport.large ? LARGE_AIRPORT_KM : OTHER_AIRPORT_KM);
    return near.find(covers) ?? null;
  }
  if (near.length !== 1 || sighting.altitudeFt === null) return null;
  const [airport] = near;
  const low = airport.elevationFt !== null && sighting.altitudeFt - airport.elevationFt <= LOW_FT;
  return low && distanceKm(airport, sighting) <= APPROACH_KM ? airport : null;
}
