import { setMaxListeners } from 'node:events';
import { ContrailError } from '../model/contrail-error.js';
import { type Clock, SECOND_MS } from '../model/period.js';
import type { Dialect } from './dialect.js';
import { druidDialect } from './druid/druid-dialect.js';
import { DUCKDB_DIALECT } from './duckdb/duckdb-dialect.js';
import { decodeRows } from './encoded-rows.js';
import { keptSinceMs } from './retention.js';
import type { Sql } from './sql.js';
import type { Reader, ReaderOptions, ReaderSettings, RowSource } from './store.js';

export type Execute = RowSource['execute'];

export function getDialect({ druidTable }: ReaderSettings): Dialect {
  return druidTable === null ? DUCKDB_DIALECT : druidDialect(druidTable);
}

export function createReader(
  source: RowSource,
  settings: ReaderSettings,
  clock: Clock,
  options: ReaderOptions = {},
): Reader {
  return {
    rows: rowsBy(source.execute, getDialect(settings), settings.queryTimeoutMs, options),
    storedUntilMs: source.storedUntilMs,
    keptSinceMs: (table) => keptSinceMs(table, settings.retention, clock()),
  };
}

/** `Reader.rows` for either store: the deadline, which includes any wait for a turn, and the trace. */
export function rowsBy(execute: Execute, dialect: Dialect, timeoutMs: number, options: ReaderOptions): Reader['rows'] {
  return async <Row>(query: Sql) => {
    options.signal?.throwIfAborted();
    const statement = query.render(dialect);
    const startedMs = performance.now();
    const stop = new AbortController();
    const leave = (): void => stop.abort(options.signal?.reason);
    const deadline = setTimeout(() => stop.abort(timedOut(timeoutMs)), timeoutMs);
    const unlisten = options.signal && addAbortListener(options.signal, leave);
    try {
      const encoded = await Promise.race([execute(statement, stop.signal, options.owner ?? []), aborted(stop.signal)]);
      const rows = await decodeRows(encoded);
      const durationMs = performance.now() - startedMs;
      options.onQuery?.({ sql: statement.text, parameters: statement.parameters, durationMs, rowCount: rows.length });
      return rows as Row[];
    } catch (error) {
      throw stop.signal.aborted ? stop.signal.reason : error;
    } finally {
      clearTimeout(deadline);
      unlisten?.();
    }
  };
}

function aborted(signal: AbortSignal): Promise<never> {
  return new Promise((_, reject) => signal.addEventListener('abort', reject));
}

function addAbortListener(signal: AbortSignal, listener: () => void): () => void {
  // One request can have more queries in flight than Node's leak warning allows for.
  setMaxListeners(0, signal);
  signal.addEventListener('abort', listener);
  return () => signal.removeEventListener('abort', listener);
}

export function timedOut(timeoutMs: number): ContrailError {
  return new ContrailError(
    'TIMEOUT',
    `The store did not answer within ${timeoutMs / SECOND_MS} s. Narrow the time range or the filter, or try again.`,
  );
}

export function tooLarge(cause: unknown): ContrailError {
  const message = 'The store has too little memory for this query. Narrow the time range or the filter.';
  return new ContrailError('LIMIT_EXCEEDED', message, { cause });
}
