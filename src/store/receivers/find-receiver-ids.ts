import { boundedRows, type RowBound } from '../bounded-rows.js';
import { ALL_TIME, column, table } from '../fragments.js';
import { sql } from '../sql.js';
import type { Reader } from '../store.js';
import { INTAKE } from '../tables/tables.js';

/** Several times the largest network there is. */
const RECEIVERS: RowBound = {
  maxRows: 200_000,
  of: 'receivers',
  advice: 'Pass "online: true", or look one up with "receiver".',
};

/** Every receiver with a stored message, in no order: the two stores do not sort all text alike. */
export async function findReceiverIds(reader: Reader): Promise<string[]> {
  const query = sql`SELECT ${column('receiverId')} AS "id" FROM ${table(INTAKE, ALL_TIME)} GROUP BY 1`;
  return (await boundedRows<{ id: string }>(reader, RECEIVERS, query)).map((row) => row.id);
}
