import type { Period } from '../../model/period.js';
import { ALL_TIME, column, oneOf, table } from '../fragments.js';
import { sql } from '../sql.js';
import type { Reader } from '../store.js';
import { PRESENCE } from '../tables/tables.js';

/** Those of the addresses that were ever heard. */
export async function findHeard(reader: Reader, addresses: readonly string[]): Promise<Set<string>> {
  // One row proves that an aircraft was heard; only to say that it was not must the table be whole.
  const heard = await select(reader, addresses, null);
  return addresses.every((address) => heard.has(address)) ? heard : select(reader, addresses, ALL_TIME);
}

async function select(reader: Reader, addresses: readonly string[], whole: Period | null): Promise<Set<string>> {
  const rows = await reader.rows<{ address: string }>(sql`
    SELECT ${column('address')} AS "address" FROM ${table(PRESENCE, whole)}
    WHERE ${oneOf(column('address'), addresses)} GROUP BY 1`);
  return new Set(rows.map((row) => row.address));
}
