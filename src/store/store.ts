import type { Period } from '../model/period.js';
import type { Owner } from '../util/fair-queue.js';
import type { EncodedRows } from './encoded-rows.js';
import type { Retention } from './retention.js';
import type { Sql, Statement } from './sql.js';
import type { Table } from './tables/table.js';

/** The tables that questions about the past are put to. Druid, or DuckDB. */
export interface Store {
  /** A way to ask on behalf of one request. */
  reader(options?: ReaderOptions): Reader;

  /** What `reader` is built from, for a reader in another thread. */
  readonly source: RowSource;
  readonly readerSettings: ReaderSettings;

  /** How long after it was written to the log a message may still be lacking from an answer. */
  readonly freshnessMs: number;

  /** The name that the table has in this store. */
  tableName(table: Table): string;

  /** The periods of a table that the store has, but cannot read at present. */
  unloaded(table: Table): Promise<Period[]>;

  /** Why this process is not ready, a sentence each. */
  problems(): string[];

  close(): Promise<void>;
}

/** The part of a reader that does I/O. */
export interface RowSource {
  /** Runs a statement in its owner's turn, and stops soon after `signal` aborts. */
  execute(statement: Statement, signal: AbortSignal, owner: Owner): Promise<EncodedRows>;
  storedUntilMs(table: Table): Promise<number>;
}

/** Plain data, so that it can be sent to a worker thread. */
export interface ReaderSettings {
  /** Druid's message table; null on DuckDB. */
  druidTable: string | null;
  retention: Retention;
  queryTimeoutMs: number;
}

export interface ReaderOptions {
  /** Without it, the queries are the process's own, and go before those of callers. */
  owner?: Owner;
  /** Cancels the queries in flight when the caller leaves. */
  signal?: AbortSignal;
  onQuery?: (query: QueryTrace) => void;
}

export interface Reader {
  /** Every row, as objects keyed by the select list's names, or an error: never a short answer. */
  rows<Row>(query: Sql): Promise<Row[]>;

  /** How far a table has read the log: queries see each message of it whose `processedAtMs` is below this. */
  storedUntilMs(table: Table): Promise<number>;

  /** Retention may have removed the table's rows with a time below this. 0 where all are kept. */
  keptSinceMs(table: Table): number;
}

export interface QueryTrace {
  sql: string;
  parameters: readonly unknown[];
  durationMs: number;
  rowCount: number;
}
