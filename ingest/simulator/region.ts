import { airportsWithin } from '../../src/model/airports/airport-directory.js';
import type { Airport } from '../../src/model/airports/airport.js';
import { ContrailError } from '../../src/model/contrail-error.js';
import type { Point } from '../../src/model/geometry.js';

export interface Region {
  center: Point;
  radiusKm: number;
  /** The airports inside, nearest the centre first. */
  airports: readonly Airport[];
  /** Airports beyond it, whose traffic crosses the edge of reception. */
  distantAirports: readonly Airport[];
}

/** With fewer large airports than this, the smaller ones get traffic too. */
const ENOUGH_AIRPORTS = 6;
const DISTANT_KM = 700;

export function regionAround(center: Point, radiusKm: number): Region {
  const inside = usable(airportsWithin(center, radiusKm));
  if (inside.length < 2) {
    throw new ContrailError('BAD_USER_INPUT', `There are not two airports within ${radiusKm} km. Widen the radius.`);
  }
  const distantAirports = usable(airportsWithin(center, radiusKm + DISTANT_KM)).filter((far) => !inside.includes(far));
  return { center, radiusKm, airports: inside, distantAirports };
}

function usable(airports: Airport[]): Airport[] {
  const surveyed = airports.filter((airport) => airport.elevationFt !== null);
  const large = surveyed.filter((airport) => airport.large);
  return large.length >= ENOUGH_AIRPORTS ? large : surveyed;
}
