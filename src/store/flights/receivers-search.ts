import type { Flight } from '../../model/flights/flight.js';
import { intersection, type Period } from '../../model/period.js';
import { column, oneOf } from '../fragments.js';
import type { Reader } from '../store.js';
import { findHearers } from './find-hearers.js';
import type { FlightSearch } from './flight-search.js';

interface HeardBy {
  receiverIds: readonly string[];
  during: Period;
  /** Only the flights of which no other receiver heard any part. */
  soleSource: boolean;
}

/** The flights that one of these receivers heard during a period. */
export function receiversSearch(reader: Reader, { receiverIds, during, soleSource }: HeardBy): FlightSearch {
  const ids = new Set(receiverIds);
  const isOurs = (id: string): boolean => ids.has(id);

  async function keepBy(flights: Flight[], periodOf: (flight: Flight) => Period, test: (hearers: string[]) => boolean) {
    const wanted = flights.map((flight) => ({ address: flight.address, period: periodOf(flight) }));
    const hearers = await findHearers(reader, wanted);
    return flights.filter((_, index) => test(hearers[index]));
  }

  return {
    during,
    clue: { where: oneOf(column('receiverId'), receiverIds), period: during },
    async keep(flights) {
      const heard = await keepBy(
        flights,
        (flight) => intersection(flight, during),
        (hearers) => hearers.some(isOurs),
      );
      if (!soleSource) return heard;
      return keepBy(
        heard,
        (flight) => flight,
        (hearers) => hearers.every(isOurs),
      );
    },
  };
}
