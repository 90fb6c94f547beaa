import type { Reader } from '../store.js';
import type { FlightSearch } from './flight-search.js';
import { searchFlights } from './search-flights.js';

export async function countFlights(reader: Reader, search: FlightSearch): Promise<number> {
  let count = 0;
  for await (const batch of searchFlights(reader, search, null)) count += batch.length;
  return count;
}
