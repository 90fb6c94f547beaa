import { floorTo, HOUR_MS, type Period, widenTo } from '../../model/period.js';
import { column, oneOf, table, within } from '../fragments.js';
import { hullOf, type Window } from '../positions/windows.js';
import { and, or, type Sql, sql } from '../sql.js';
import { PRESENCE, SUMMARY_BUCKET_MS } from '../tables/tables.js';

/** Druid's planner slows down with every OR term. */
const MAX_TERMS = 16;

/**
 * What follows FROM, for the rows of all buckets that these aircraft's periods touch. Similar periods are pooled, so
 * there can be other rows too.
 */
export function presenceOf(wanted: readonly Window[]): Sql {
  const terms = pool(wanted, HOUR_MS).map((similar) => {
    const addresses = [...new Set(similar.map(({ address }) => address))];
    return and(within(bucketsAround(similar)), oneOf(column('address'), addresses));
  });
  const all = bucketsAround(wanted);
  return sql`${table(PRESENCE, all)} WHERE ${and(within(all), or(...terms))}`;
}

function pool(wanted: readonly Window[], grainMs: number): Window[][] {
  const pools = Map.groupBy(
    wanted,
    ({ period }) => `${floorTo(period.fromMs, grainMs)}/${floorTo(period.toMs, grainMs)}`,
  );
  return pools.size <= MAX_TERMS ? [...pools.values()] : pool(wanted, grainMs * 2);
}

function bucketsAround(wanted: readonly Window[]): Period {
  return widenTo(hullOf(wanted), SUMMARY_BUCKET_MS);
}
