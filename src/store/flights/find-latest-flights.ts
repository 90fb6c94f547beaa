import type { Flight } from '../../model/flights/flight.js';
import { ALL_TIME, column } from '../fragments.js';
import { sql } from '../sql.js';
import type { Reader } from '../store.js';
import { type AircraftMoment, findFlightsAt } from './find-flights-at.js';
import { presenceOf } from './presence-of.js';

/** The newest flight of each aircraft, however long ago. */
export async function findLatestFlights(reader: Reader, addresses: readonly string[]): Promise<(Flight | null)[]> {
  const lastHeard = await reader.rows<AircraftMoment>(
    sql`SELECT ${column('address')} AS "address", MAX(last_time) AS "timeMs"
      FROM ${presenceOf(addresses.map((address) => ({ address, period: ALL_TIME })))}
      GROUP BY 1`,
  );
  const flights = new Map((await findFlightsAt(reader, lastHeard)).map((flight) => [flight?.address, flight]));
  return addresses.map((address) => flights.get(address) ?? null);
}
