import type { DuckDBConnection } from '@duckdb/node-api';
import { keptSinceMs, type Retention } from '../retention.js';
import { quoted } from '../sql.js';
import { MESSAGES, ROLL_UPS } from '../tables/tables.js';
import { mergeStatements } from './table-statements.js';

/** Live lines come a few at a time, and each commit leaves a partial row for nearly every one. */
export async function mergeRollUps(connection: DuckDBConnection, sinceMs: number): Promise<void> {
  for (const table of ROLL_UPS) await connection.run(mergeStatements(table, sinceMs));
}

/**
 * Deletes the rows that are past retention both by their own time and by when they were stored. So an old recording
 * does not vanish as it is imported, and no message goes before its raw record, which would unbalance the ledger.
 */
export async function expireRows(
  connection: DuckDBConnection,
  retention: Retention,
  nowMs: number,
  firstRawOffset: number,
): Promise<void> {
  for (const table of [MESSAGES, ...ROLL_UPS]) {
    const sinceMs = keptSinceMs(table, retention, nowMs);
    if (sinceMs === 0) continue;
    const storedBefore = table === MESSAGES ? `raw_offset < ${firstRawOffset}` : `last_processed < ${sinceMs}`;
    await connection.run(`DELETE FROM ${quoted(table.id)} WHERE __time < ${sinceMs} AND ${storedBefore}`);
  }
}
