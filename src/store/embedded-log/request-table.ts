import { type DuckDBConnection, LIST, listValue, VARCHAR } from '@duckdb/node-api';

/** With no index, since DuckDB gives back the space of deleted rows only in a table that has none. */
export const CREATE_REQUESTS = 'CREATE TABLE IF NOT EXISTS requests (number BIGINT, source VARCHAR)';

/** Half an hour of fifty senders, at one a second. Counted and not timed, so that a retry after any downtime is known. */
export const KEPT_REQUESTS = 100_000;

/** Notes the sources of single batches, forgets the oldest, and gives those that were noted before. */
export async function noteRequests(connection: DuckDBConnection, sources: ReadonlySet<string>): Promise<Set<string>> {
  if (sources.size === 0) return new Set();
  const [values, types] = [[listValue([...sources])], [LIST(VARCHAR)]];
  const known = await connection.runAndReadAll(
    'SELECT source FROM requests WHERE source IN (SELECT unnest(?))',
    values,
    types,
  );
  await connection.run(
    `INSERT INTO requests
     SELECT (SELECT coalesce(max(number), 0) FROM requests) + row_number() OVER (), source FROM unnest(?) AS given(source)`,
    values,
    types,
  );
  await connection.run(`DELETE FROM requests WHERE number <= (SELECT max(number) FROM requests) - ${KEPT_REQUESTS}`);
  return new Set(known.getRows().map(([source]) => source as string));
}
