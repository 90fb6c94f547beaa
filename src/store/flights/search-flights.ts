import { compareFlights, type Flight, type FlightKey } from '../../model/flights/flight.js';
import { HOUR_MS, type Period } from '../../model/period.js';
import { checkKept } from '../check-kept.js';
import type { Reader } from '../store.js';
import { PRESENCE, SUMMARY_BUCKET_MS } from '../tables/tables.js';
import { findEarlierEnd, findStarters, findUnderWay } from './find-candidates.js';
import type { FlightSearch } from './flight-search.js';
import { readFlights } from './read-flights.js';

/** Each window also reads two hours to either side, so a shorter one saves little and is more often followed by another. */
const FIRST_WINDOW_MS = 2 * HOUR_MS;
const WINDOW_GROWTH = 4;
/** A window is cut short where its aircraft times its length would exceed this: some 150,000 summaries. */
const WINDOW_AIRCRAFT_MS = 8000 * HOUR_MS;
/** Aircraft are read, and flights judged, so many at a time. Judging can read positions. */
const AIRCRAFT_AT_ONCE = 1000;
const FLIGHTS_AT_ONCE = 128;

/**
 * The wanted flights that follow `after`, in batches, newest first. It walks back through time in windows that grow,
 * so a caller that stops early has paid for little more than it took.
 */
export async function* searchFlights(
  reader: Reader,
  search: FlightSearch,
  after: FlightKey | null,
): AsyncGenerator<Flight[]> {
  const { during } = search;
  checkKept(reader, PRESENCE, during);
  if (during.fromMs === during.toMs) return;

  async function* wanted(flights: Flight[]): AsyncGenerator<Flight[]> {
    const following = flights.filter((flight) => !after || compareFlights(after, flight) < 0).sort(compareFlights);
    for (const batch of batchesOf(following, FLIGHTS_AT_ONCE)) yield await search.keep(batch);
  }

  /** A window that reaches the start of the period has also read what its aircraft had under way then. */
  let earliest = { addresses: new Set<string>(), flights: [] as Flight[] };
  let toMs = Math.min(during.toMs, (after?.fromMs ?? Infinity) + 1);
  let windowMs = FIRST_WINDOW_MS;
  while (toMs > during.fromMs) {
    let fromMs = Math.max(during.fromMs, toMs - windowMs);
    const starters = await findStarters(reader, search, { fromMs, toMs });
    if (starters.length === 0) {
      toMs = (await findEarlierEnd(reader, search, fromMs)) ?? during.fromMs;
      windowMs = Math.min(windowMs * WINDOW_GROWTH, WINDOW_AIRCRAFT_MS);
      continue;
    }
    fromMs = Math.max(fromMs, toMs - Math.max(SUMMARY_BUCKET_MS, Math.floor(WINDOW_AIRCRAFT_MS / starters.length)));
    // In the order of their latest possible flights, so that a page is complete without reading every aircraft.
    const candidates = starters
      .filter(({ address, firstMs }) => !after || compareFlights(after, { address, fromMs: firstMs }) < 0)
      .map(({ address, lastMs }) => ({ address, fromMs: Math.min(lastMs, toMs - 1) }))
      .filter((latest) => latest.fromMs >= fromMs)
      .sort(compareFlights);
    const flights: Flight[] = [];
    let pending: Flight[] = [];
    for (let start = 0; start < candidates.length; start += AIRCRAFT_AT_ONCE) {
      const addresses = candidates.slice(start, start + AIRCRAFT_AT_ONCE).map(({ address }) => address);
      const batch = await flightsOf(reader, addresses, { fromMs, toMs });
      flights.push(...batch.filter((flight) => flight.fromMs < fromMs));
      const next = candidates.at(start + AIRCRAFT_AT_ONCE);
      const { ready = [], later = [] } = Object.groupBy(
        pending.concat(batch.filter((flight) => flight.fromMs >= fromMs)),
        (flight) => (!next || compareFlights(flight, next) < 0 ? 'ready' : 'later'),
      );
      pending = later;
      yield* wanted(ready);
    }
    if (fromMs === during.fromMs) earliest = { addresses: new Set(candidates.map(({ address }) => address)), flights };
    windowMs = (toMs - fromMs) * WINDOW_GROWTH;
    toMs = fromMs;
  }

  const opening = { fromMs: during.fromMs, toMs: during.fromMs + 1 };
  const unread = [...new Set(await findUnderWay(reader, search))].filter((address) => !earliest.addresses.has(address));
  const flights = earliest.flights.concat(await flightsOf(reader, unread, opening));
  yield* wanted(flights.filter((flight) => flight.fromMs < during.fromMs));
}

async function flightsOf(reader: Reader, addresses: string[], period: Period): Promise<Flight[]> {
  const flights: Flight[][][] = [];
  for (const batch of batchesOf(addresses, AIRCRAFT_AT_ONCE)) {
    const wanted = batch.map((address) => ({ address, period }));
    flights.push(await readFlights(reader, wanted));
  }
  return flights.flat(2);
}

function batchesOf<Item>(items: Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}
