import { ArgsType, Field, Int } from 'type-graphql';
import type { Flight, FlightKey } from '../../src/model/flights/flight.js';
import type { FlightSearch } from '../../src/store/flights/flight-search.js';
import { searchFlights } from '../../src/store/flights/search-flights.js';
import type { Reader } from '../../src/store/store.js';
import { checkFirst, type Connection, connectionType, toConnection } from '../basics/connection.js';
import { opaque } from '../basics/opaque.js';
import { FlightType } from './flight-type.js';

const MAX_FLIGHTS = 1000;
const CURSOR = opaque('flight cursor', ['string', 'integer']);

export const FlightConnection = connectionType('Flight', () => FlightType);

@ArgsType()
export class FlightPageArgs {
  @Field(() => Int, { defaultValue: 50, description: `The most flights to give, up to ${MAX_FLIGHTS}.` })
  first!: number;

  @Field(() => String, { nullable: true, description: 'The cursor to go on from.' })
  after?: string | null;
}

/** `find` gives, in batches and in order, the flights that follow a key. No more of them are read than the page needs. */
export async function flightPage(
  page: FlightPageArgs,
  find: (after: FlightKey | null) => AsyncIterable<readonly Flight[]>,
): Promise<Connection<Flight>> {
  const first = checkFirst(page.first, MAX_FLIGHTS);
  const [address, fromMs] = page.after == null ? [] : CURSOR.decode(page.after, 'after');
  let found: Flight[] = [];
  for await (const batch of find(address === undefined ? null : { address, fromMs: fromMs! })) {
    found = found.concat(batch);
    if (found.length > first) break;
  }
  return toConnection(found, page, (flight) => CURSOR.encode(flight.address, flight.fromMs));
}

export function searchPage(reader: Reader, search: FlightSearch, page: FlightPageArgs): Promise<Connection<Flight>> {
  return flightPage(page, (after) => searchFlights(reader, search, after));
}
