import type { Flight } from '../../model/flights/flight.js';
import { MINUTE_MS } from '../../model/period.js';
import type { Reader } from '../store.js';
import { readFlights } from './read-flights.js';

export interface AircraftMoment {
  address: string;
  timeMs: number;
}

/** A live state is ahead of the store, whose flight so ends a little before it. */
const STORE_LAG_MS = 2 * MINUTE_MS;

/** The flight that each aircraft was on at an instant. */
export async function findFlightsAt(reader: Reader, moments: readonly AircraftMoment[]): Promise<(Flight | null)[]> {
  const wanted = moments.map(({ address, timeMs }) => ({
    address,
    period: { fromMs: timeMs - STORE_LAG_MS, toMs: timeMs + 1 },
  }));
  return (await readFlights(reader, wanted)).map((flights) => flights.at(-1) ?? null);
}
