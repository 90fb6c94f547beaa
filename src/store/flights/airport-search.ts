import { LARGE_AIRPORT_KM } from '../../model/airports/airport-at.js';
import type { Airport } from '../../model/airports/airport.js';
import { circleArea } from '../../model/area.js';
import type { Flight } from '../../model/flights/flight.js';
import { isWithin, type Period } from '../../model/period.js';
import { ALL_TIME } from '../fragments.js';
import { and, sql } from '../sql.js';
import { boxMeets } from './box-meets.js';
import type { FlightSearch } from './flight-search.js';

/** Well above where a flight gets an airport, and below the overflights, which so are no candidates. */
const CEILING_FT = 2000;

export function arrivalsSearch(airport: Airport, during: Period): FlightSearch {
  return airportSearch(
    airport,
    during,
    (flight) => flight.destination === airport && isWithin(flight.landingMs ?? flight.lastSeenMs, during),
  );
}

export function departuresSearch(airport: Airport, during: Period): FlightSearch {
  return airportSearch(
    airport,
    during,
    (flight) => flight.origin === airport && isWithin(flight.takeoffMs ?? flight.fromMs, during),
  );
}

function airportSearch(airport: Airport, during: Period, isWanted: (flight: Flight) => boolean): FlightSearch {
  const low = sql`is_on_ground = 1 OR min_altitude <= ${(airport.elevationFt ?? 0) + CEILING_FT}`;
  return {
    during,
    clue: { where: and(boxMeets(circleArea(airport, LARGE_AIRPORT_KM)), low), period: ALL_TIME },
    keep: (flights) => flights.filter(isWanted),
  };
}
