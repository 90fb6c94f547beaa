import { LONGEST_HOLE_MS, LONGEST_UNNAMED_HOLE_MS } from '../../model/flights/split-at-silences.js';
import { LONGEST_FLIGHT_MS } from '../../model/flights/split-legs.js';
import { intersection, type Period, widenTo } from '../../model/period.js';
import { ALL_TIME, column, oneOf, table, within } from '../fragments.js';
import { and, type OptionalSql, type Sql, sql } from '../sql.js';
import type { Reader } from '../store.js';
import { PRESENCE, SUMMARY_BUCKET_MS } from '../tables/tables.js';
import type { FlightSearch } from './flight-search.js';

/** A flight's clue can lie this far from its start. */
const CLUE_REACH_MS = LONGEST_FLIGHT_MS;

/** A flight starts at one of its aircraft's messages, so one that starts in the window does so between these times. */
export interface Starter {
  address: string;
  firstMs: number;
  lastMs: number;
}

/** The aircraft that may have a wanted flight which starts in `window`. */
export async function findStarters(reader: Reader, search: FlightSearch, window: Period): Promise<Starter[]> {
  const [heard, clued] = await Promise.all([
    reader.rows<Starter>(sql`
      SELECT ${column('address')} AS "address", MIN(first_time) AS "firstMs", MAX(last_time) AS "lastMs"
      FROM ${clues({ addresses: search.addresses }, window)} GROUP BY 1`),
    search.clue && addressesIn(reader, clues(search, { ...window, toMs: window.toMs + CLUE_REACH_MS })),
  ]);
  const hasClue = clued && new Set(clued);
  return hasClue ? heard.filter(({ address }) => hasClue.has(address)) : heard;
}

/** The aircraft that may have a wanted flight under way when the search's period begins, heard just then or not. */
export async function findUnderWay(reader: Reader, search: FlightSearch): Promise<string[]> {
  const atMs = search.during.fromMs;
  const around = (reachMs: number) => ({ fromMs: atMs - reachMs, toMs: atMs + reachMs });
  if (search.clue) return addressesIn(reader, clues(search, around(CLUE_REACH_MS)));

  const named = clues(search, around(LONGEST_HOLE_MS + SUMMARY_BUCKET_MS), sql`${column('callsign')} IS NOT NULL`);
  const onBothSides = sql`HAVING MIN(first_time) < ${atMs} AND MAX(last_time) >= ${atMs}`;
  const found = await Promise.all([
    addressesIn(reader, clues(search, around(LONGEST_UNNAMED_HOLE_MS)), onBothSides),
    addressesIn(reader, named, sql`, ${column('callsign')} ${onBothSides}`),
  ]);
  return found.flat();
}

/** No wanted flight starts from the instant that this gives up to `toMs`. Null if none starts before `toMs` either. */
export async function findEarlierEnd(reader: Reader, search: FlightSearch, toMs: number): Promise<number | null> {
  const period = { fromMs: search.during.fromMs, toMs: toMs + (search.clue ? CLUE_REACH_MS : 0) };
  const [row] = await reader.rows<{ lastMs: number | null }>(
    sql`SELECT MAX(last_time) AS "lastMs" FROM ${clues(search, period)}`,
  );
  return row?.lastMs == null ? null : Math.min(toMs, row.lastMs + 1);
}

async function addressesIn(reader: Reader, from: Sql, more = sql``): Promise<string[]> {
  const rows = await reader.rows<{ address: string }>(
    sql`SELECT ${column('address')} AS "address" FROM ${from} GROUP BY 1 ${more}`,
  );
  return rows.map((row) => row.address);
}

function clues({ addresses, clue }: Pick<FlightSearch, 'addresses' | 'clue'>, period: Period, also?: OptionalSql): Sql {
  const buckets = intersection(
    widenTo(period, SUMMARY_BUCKET_MS),
    widenTo(clue?.period ?? ALL_TIME, SUMMARY_BUCKET_MS),
  );
  const where = and(within(buckets), addresses && oneOf(column('address'), addresses), clue?.where, also);
  return sql`${table(PRESENCE, buckets)} WHERE ${where}`;
}
