import { boundedRows } from '../bounded-rows.js';
import { ALL_TIME, column, table } from '../fragments.js';
import { sql } from '../sql.js';
import type { Reader } from '../store.js';
import { INTAKE } from '../tables/tables.js';

/** A way that stored messages have come. */
export interface Flow {
  receiverId: string;
  topic: string;
  transformVersion: string;
}

const BOUND = { maxRows: 100_000, of: 'receivers', advice: 'Page through `receivers` instead.' };

export function findFlows(reader: Reader): Promise<Flow[]> {
  const query = sql`
    SELECT ${column('receiverId')} AS "receiverId", ${column('topic')} AS "topic",
      ${column('transformVersion')} AS "transformVersion"
    FROM ${table(INTAKE, ALL_TIME)} GROUP BY 1, 2, 3 ORDER BY 1, 2, 3`;
  return boundedRows(reader, BOUND, query);
}
