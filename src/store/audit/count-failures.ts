import type { Period } from '../../model/period.js';
import { column, table, within } from '../fragments.js';
import { sql } from '../sql.js';
import type { Reader } from '../store.js';
import { INTAKE } from '../tables/tables.js';

export interface FailureCount {
  failedChecks: number;
  count: number;
}

/** The messages in the buckets that start in a period, by the set of checks that they failed. */
export function countFailures(reader: Reader, period: Period): Promise<FailureCount[]> {
  return reader.rows(sql`
    SELECT ${column('failedChecks')} AS "failedChecks", SUM(message_count) AS "count"
    FROM ${table(INTAKE, period)} WHERE ${within(period)} GROUP BY 1`);
}
