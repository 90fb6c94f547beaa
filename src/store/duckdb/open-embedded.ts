import type { Logger } from 'pino';
import type { Log } from '../../log/log.js';
import { type Clock, MINUTE_MS } from '../../model/period.js';
import { EmbeddedLog } from '../embedded-log/embedded-log.js';
import { keptSinceMs, type Retention } from '../retention.js';
import { createReader } from '../sql-reader.js';
import type { Reader, ReaderOptions, RowSource, Store } from '../store.js';
import { MESSAGES, TABLES } from '../tables/tables.js';
import { DUCKDB_DIALECT } from './duckdb-dialect.js';
import { DuckDbReads } from './duckdb-reads.js';
import { DuckDbWrites } from './duckdb-writes.js';
import { type DatabaseSettings, openDatabase } from './open-database.js';
import { createStatement } from './table-statements.js';
import { expireRows, mergeRollUps } from './upkeep.js';

const UPKEEP_EVERY_MS = 5 * MINUTE_MS;
const LIBUV_DEFAULT_THREADS = 4;
/** A running query holds a thread of libuv's pool. Half of those stay free for ingest, files and token checks. */
const QUERY_CONCURRENCY = Math.ceil((Number(process.env.UV_THREADPOOL_SIZE) || LIBUV_DEFAULT_THREADS) / 2);

export interface EmbeddedSettings extends DatabaseSettings {
  /** What the raw log calls itself in provenance. */
  topic: string;
  retention: Retention;
  queryTimeoutMs: number;
}

export interface Embedded {
  log: Log;
  store: Store;
  /** Merges partial rows and applies retention, as it does by itself every few minutes. */
  upkeep(): Promise<void>;
}

/** The log and the store in one DuckDB file. Close the log first: closing the store releases the folder. */
export async function openEmbedded(settings: EmbeddedSettings, logger: Logger, clock: Clock): Promise<Embedded> {
  const database = await openDatabase(settings);
  const reads = new DuckDbReads(database, QUERY_CONCURRENCY);
  // The transform reads its backlog and its replay through this, so it never waits behind callers' queries.
  const ingestReads = new DuckDbReads(database, 1);
  const writes = new DuckDbWrites(await database.connect(), settings.folder);
  const source: RowSource = {
    execute: (statement, signal, owner) => reads.rows(statement, signal, owner),
    storedUntilMs: async () => log.storedUntilMs(),
  };
  const readerSettings = { druidTable: null, retention: settings.retention, queryTimeoutMs: settings.queryTimeoutMs };
  const reader = (options?: ReaderOptions): Reader => createReader(source, readerSettings, clock, options);

  await writes.transaction((connection) => connection.run(TABLES.map(createStatement).join(';')));
  const log = await EmbeddedLog.open({ reads, ingestReads, writes, reader, topic: settings.topic, clock, logger });

  let mergedUntilMs = clock();
  async function upkeep(): Promise<void> {
    const nowMs = clock();
    const firstRawOffset = await log.expire(keptSinceMs(MESSAGES, settings.retention, nowMs));
    await writes.transaction(async (connection) => {
      await expireRows(connection, settings.retention, nowMs, firstRawOffset);
      await mergeRollUps(connection, mergedUntilMs);
    });
    mergedUntilMs = nowMs;
  }
  const timer = setInterval(() => {
    upkeep().catch((err: unknown) =>
      logger.warn({ err }, 'Upkeep of the embedded store failed, and is tried again later'),
    );
  }, UPKEEP_EVERY_MS).unref();

  const store: Store = {
    reader,
    source,
    readerSettings,
    freshnessMs: 0,
    tableName: DUCKDB_DIALECT.tableName,
    unloaded: async () => [],
    problems: () => writes.problems(),
    async close() {
      clearInterval(timer);
      await Promise.all([reads.close(), ingestReads.close(), writes.close()]);
      database.closeSync();
    },
  };
  return { log, store, upkeep };
}
