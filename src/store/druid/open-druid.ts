import type { Logger } from 'pino';
import type { Log } from '../../log/log.js';
import { ContrailError } from '../../model/contrail-error.js';
import type { Clock } from '../../model/period.js';
import { Completeness } from '../completeness/completeness.js';
import type { EncodedRows } from '../encoded-rows.js';
import { keptSinceMs, type Retention } from '../retention.js';
import { createReader, type Execute, rowsBy } from '../sql-reader.js';
import type { RowSource, Store } from '../store.js';
import type { Table } from '../tables/table.js';
import { TABLES } from '../tables/tables.js';
import { druidDialect } from './druid-dialect.js';
import type { DruidHttp } from './druid-http.js';
import { DruidSql, type DruidSqlSettings } from './druid-sql.js';
import { UnknownTableError } from './read-reply.js';

export interface DruidSettings extends DruidSqlSettings {
  /** The message table. */
  table: string;
  retention: Retention;
  freshnessMs: number;
}

const NO_ROWS: EncodedRows = { format: 'columns', names: [], chunks: [] };

/** The store in Druid. It calls nothing until it is first asked, so Druid may start later. */
export function openDruid(settings: DruidSettings, http: DruidHttp, log: Log, logger: Logger, clock: Clock): Store {
  const dialect = druidDialect(settings.table);
  const keptSince = (table: Table): number => keptSinceMs(table, settings.retention, clock());
  const distrust = (): void => completeness.distrust();

  // The checks have a queue of their own, so that they never wait behind the queries that wait for them.
  const checks = new DruidSql(http, { ...settings, concurrency: TABLES.length }, distrust);
  const check: Execute = (statement, signal) =>
    checks.rows(statement, signal).catch((error: unknown) => {
      if (error instanceof UnknownTableError) return NO_ROWS;
      throw error;
    });
  const completeness = new Completeness({
    rows: rowsBy(check, dialect, settings.queryTimeoutMs, {}),
    tableName: dialect.tableName,
    keptSinceMs: keptSince,
    freshnessMs: settings.freshnessMs,
    log,
    logger,
    clock,
  });

  const queries = new DruidSql(http, settings, distrust);
  const execute: Execute = (statement, signal, owner) =>
    completeness.vouchFor(statement.reads, () =>
      queries.rows(statement, signal, owner).catch(async (error: unknown) => {
        if (!(error instanceof UnknownTableError)) throw error;
        if (!(await completeness.hasSegments(error.table))) return NO_ROWS;
        throw new ContrailError('UNAVAILABLE', 'Druid has a table that it cannot query yet. Try again shortly.');
      }),
    );

  const source: RowSource = { execute, storedUntilMs: (table) => completeness.storedUntilMs(table) };
  const { table: druidTable, retention, queryTimeoutMs } = settings;
  const readerSettings = { druidTable, retention, queryTimeoutMs };

  return {
    reader: (options) => createReader(source, readerSettings, clock, options),
    source,
    readerSettings,
    freshnessMs: settings.freshnessMs,
    tableName: dialect.tableName,
    unloaded: (table) => completeness.unloaded(table),
    problems: () => completeness.problems(),
    async close() {
      completeness.close();
      await http.close();
    },
  };
}
