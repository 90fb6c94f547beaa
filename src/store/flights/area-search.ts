import type { Area } from '../../model/area.js';
import type { Flight } from '../../model/flights/flight.js';
import type { Point } from '../../model/geometry.js';
import { intersection, MINUTE_MS, overlaps, type Period } from '../../model/period.js';
import { boundedRows } from '../bounded-rows.js';
import { column, floorTime, messagesWithin, table } from '../fragments.js';
import { checkKept } from '../check-kept.js';
import { isNear } from '../positions/conditions.js';
import { readPositions } from '../positions/read-positions.js';
import { hullOf, isInWindows, type Window } from '../positions/windows.js';
import { and, sql } from '../sql.js';
import type { Reader } from '../store.js';
import { MESSAGES } from '../tables/tables.js';
import { boxMeets } from './box-meets.js';
import type { FlightSearch } from './flight-search.js';
import { ROW_BOUND } from './row-bound.js';

/** A minute in which an aircraft sent positions within an area's bounds, and their mean. */
type NearMinute = Point & { address: string; fromMs: number };

/** Fusing a minute reads three, from every receiver: this many keep a query to some 100,000 rows. */
const MINUTES_AT_ONCE = 64;

/** The flights with a position, as their track has it, in an area during a period. */
export function areaSearch(reader: Reader, area: Area, during: Period): FlightSearch {
  checkKept(reader, MESSAGES, during);
  return {
    during,
    clue: { where: boxMeets(area), period: during },
    keep: (flights) => keepEntering(reader, area, during, flights),
  };
}

/** One position settles it, so each flight's likeliest minute is tried first, and most need no other. */
async function keepEntering(reader: Reader, area: Area, during: Period, flights: Flight[]): Promise<Flight[]> {
  if (flights.length === 0) return [];
  const windows = flights.map((flight) => ({ address: flight.address, period: intersection(flight, during) }));
  const near = Map.groupBy(await nearMinutes(reader, area, windows), (minute) => minute.address);
  let untried = windows
    .flatMap(({ address, period }, index) =>
      likeliestFirst(near.get(address) ?? [], area, period).map((minute, rank) => ({
        flight: flights[index],
        address,
        period: minute,
        rank,
      })),
    )
    .sort((a, b) => a.rank - b.rank);

  const entering = new Set<Flight>();
  while (untried.length > 0) {
    const tried = untried.slice(0, MINUTES_AT_ONCE);
    const inside = await readPositions(
      reader,
      tried.map(({ address, period }) => ({
        address,
        period,
        detail: { fields: [], withKeys: false },
        choose: (sightings) => sightings.filter((sighting) => area.contains(sighting.reading)).slice(0, 1),
      })),
    );
    tried.forEach(({ flight }, index) => inside[index].length > 0 && entering.add(flight));
    untried = untried.slice(MINUTES_AT_ONCE).filter(({ flight }) => !entering.has(flight));
  }
  return flights.filter((flight) => entering.has(flight));
}

function likeliestFirst(minutes: readonly NearMinute[], area: Area, period: Period): Period[] {
  return minutes
    .map((minute) => ({ fromMs: minute.fromMs, toMs: minute.fromMs + MINUTE_MS, likely: area.contains(minute) }))
    .filter((minute) => overlaps(minute, period))
    .sort((a, b) => Number(b.likely) - Number(a.likely))
    .map((minute) => intersection(minute, period));
}

function nearMinutes(reader: Reader, area: Area, windows: readonly Window[]): Promise<NearMinute[]> {
  const hull = hullOf(windows);
  return boundedRows(
    reader,
    { ...ROW_BOUND, of: 'minutes of flight near the area' },
    sql`SELECT ${column('address')} AS "address", ${floorTime(MINUTE_MS)} AS "fromMs",
        AVG(${column('latitude')}) AS "latitude", AVG(${column('longitude')}) AS "longitude"
      FROM ${table(MESSAGES, hull)}
      WHERE ${and(messagesWithin(hull), isInWindows(windows), isNear(area))}
      GROUP BY 1, 2`,
  );
}
