import type { AircraftFilter } from '../../model/aircraft-filter.js';
import type { Period } from '../../model/period.js';
import { ALL_TIME } from '../fragments.js';
import { callsignStartsWith } from '../positions/conditions.js';
import type { Reader } from '../store.js';
import { areaSearch } from './area-search.js';
import type { FlightSearch } from './flight-search.js';
import { receiversSearch } from './receivers-search.js';

export type FlightFilter = Pick<AircraftFilter, 'area' | 'addresses' | 'callsignPrefix' | 'receiverIds'>;

/** The flights that overlap a period and meet every condition of a filter. */
export function filterSearch(reader: Reader, during: Period, filter: FlightFilter): FlightSearch {
  const { area, addresses, callsignPrefix, receiverIds } = filter;
  // Cheapest first, so that positions are read for the fewest flights.
  const parts = [
    callsignPrefix !== undefined ? callsignSearch(callsignPrefix, during) : null,
    receiverIds ? receiversSearch(reader, { receiverIds: [...receiverIds], during, soleSource: false }) : null,
    area ? areaSearch(reader, area, during) : null,
  ].filter((part) => part !== null);
  return {
    during,
    addresses: addresses && [...addresses],
    clue: parts.at(0)?.clue,
    async keep(flights) {
      for (const part of parts) flights = await part.keep(flights);
      return flights;
    },
  };
}

function callsignSearch(prefix: string, during: Period): FlightSearch {
  return {
    during,
    clue: { where: callsignStartsWith(prefix), period: ALL_TIME },
    keep: (flights) => flights.filter((flight) => flight.callsign?.startsWith(prefix)),
  };
}
