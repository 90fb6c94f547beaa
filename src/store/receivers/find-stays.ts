import type { Period } from '../../model/period.js';
import type { Stay } from '../../model/receivers/stay.js';
import { boundedRows, type RowBound } from '../bounded-rows.js';
import { column, oneOf, table, within } from '../fragments.js';
import { and, sql } from '../sql.js';
import type { Reader } from '../store.js';
import { INTAKE } from '../tables/tables.js';
import { rowsOfEach } from './rows-of-each.js';

/** `firstMs` and `lastMs` with each message's time capped at when it was processed, so that a fast clock cannot shift them. */
export interface SeenRange {
  firstSeenMs: number;
  lastSeenMs: number;
}

interface StayRow extends SeenRange {
  receiverId: string;
  latitude: number | null;
  longitude: number | null;
  firstMs: number;
  lastMs: number;
}

/** Holds a month for a page of 100 receivers. */
const STAYS: RowBound = {
  maxRows: 500_000,
  of: 'summary rows',
  advice: 'Narrow "during", or ask for fewer receivers.',
};

/** Each receiver's stays in the buckets that start in `period`, oldest first: one for each location, or for each bucket too. */
export async function findStays(
  reader: Reader,
  receiverIds: readonly string[],
  { period, byBucket }: { period: Period; byBucket: boolean },
): Promise<(Stay & SeenRange)[][]> {
  const query = sql`
    SELECT ${column('receiverId')} AS "receiverId",
      ${column('receiverLatitude')} AS "latitude", ${column('receiverLongitude')} AS "longitude",
      MIN(first_time) AS "firstMs", MAX(last_time) AS "lastMs",
      MIN(LEAST(first_time, first_processed)) AS "firstSeenMs", MAX(LEAST(last_time, last_processed)) AS "lastSeenMs"
    FROM ${table(INTAKE, period)}
    WHERE ${and(within(period), oneOf(column('receiverId'), receiverIds))}
    GROUP BY 1, 2, 3 ${byBucket ? sql`, __time` : sql``}`;
  const rows = await boundedRows<StayRow>(reader, STAYS, query);
  rows.sort((a, b) => a.firstMs - b.firstMs);
  return rowsOfEach(receiverIds, rows).map((own) => own.map(toStay));
}

function toStay({ latitude, longitude, firstMs, lastMs, firstSeenMs, lastSeenMs }: StayRow): Stay & SeenRange {
  const location = latitude === null || longitude === null ? null : { latitude, longitude };
  return { location, firstMs, lastMs, firstSeenMs, lastSeenMs };
}
