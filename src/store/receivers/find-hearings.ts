import type { Period } from '../../model/period.js';
import { boundedRows, type RowBound } from '../bounded-rows.js';
import { column, oneOf } from '../fragments.js';
import { sql } from '../sql.js';
import type { Reader } from '../store.js';
import { PRESENCE } from '../tables/tables.js';
import { exactParts } from '../traffic/exact-parts.js';
import { sightings } from '../traffic/sightings.js';

/** That a receiver heard an aircraft. */
export interface Hearing {
  address: string;
  receiverId: string;
  /** Without those of buckets that the period cuts. */
  positionCount: number | null;
}

/** Holds a month of fifty receivers under one busy sky. */
const HEARINGS: RowBound = {
  maxRows: 1_000_000,
  of: 'pairs of a receiver and an aircraft',
  advice: 'Narrow "during", or ask for fewer receivers.',
};

/** For each aircraft that one of these receivers heard in exactly this period, all who heard it. */
export async function findHearings(
  reader: Reader,
  receiverIds: readonly string[],
  period: Period,
): Promise<Hearing[][]> {
  const { from, where, positionCount } = sightings(exactParts(reader, PRESENCE, period)[0], period);
  const query = sql`
    SELECT ${column('address')} AS "address", ${column('receiverId')} AS "receiverId",
      ${positionCount} AS "positionCount"
    FROM ${from}
    WHERE ${where} AND ${column('address')} IN (
      SELECT ${column('address')} FROM ${from} WHERE ${where} AND ${oneOf(column('receiverId'), receiverIds)} GROUP BY 1
    )
    GROUP BY 1, 2`;
  const rows = await boundedRows<Hearing>(reader, HEARINGS, query);
  return [...Map.groupBy(rows, (row) => row.address).values()];
}
