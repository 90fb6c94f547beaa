import { type DuckDBConnection, LIST, listValue, VARCHAR } from '@duckdb/node-api';
import type { DuckDbReads } from '../duckdb/duckdb-reads.js';

export const CREATE_CONTROL = 'CREATE TABLE IF NOT EXISTS control (key VARCHAR PRIMARY KEY, value VARCHAR NOT NULL)';

/** The values of the keys that exist, as the connection's transaction sees them. */
export async function readControl<Value>(connection: DuckDBConnection, keys: string[]): Promise<Map<string, Value>> {
  if (keys.length === 0) return new Map();
  const places = keys.map(() => '?').join();
  const result = await connection.runAndReadAll(`SELECT key, value FROM control WHERE key IN (${places})`, keys);
  return new Map(parsed(result.getRows()));
}

export async function listControl<Value>(reads: DuckDbReads, prefix: string): Promise<[string, Value][]> {
  return parsed(await reads.values('SELECT key, value FROM control WHERE starts_with(key, ?) ORDER BY key', [prefix]));
}

/** Null removes a key. */
export async function writeControl(connection: DuckDBConnection, values: ReadonlyMap<string, unknown>): Promise<void> {
  const kept = [...values].filter(([, value]) => value !== null);
  for (const [key, value] of values) {
    if (value === null) await connection.run('DELETE FROM control WHERE key = ?', [key]);
  }
  await connection.run(
    'INSERT OR REPLACE INTO control SELECT unnest(?), unnest(?)',
    [listValue(kept.map(([key]) => key)), listValue(kept.map(([, value]) => JSON.stringify(value)))],
    [LIST(VARCHAR), LIST(VARCHAR)],
  );
}

function parsed<Value>(rows: unknown[][]): [string, Value][] {
  return rows.map(([key, value]) => [key as string, JSON.parse(value as string) as Value]);
}
