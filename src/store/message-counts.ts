import { ALL_TIME, table, within } from './fragments.js';
import { identifier, type Sql, sql } from './sql.js';
import type { Reader } from './store.js';
import type { Table } from './tables/table.js';
import { CELLS, INTAKE, MESSAGES, PRESENCE, RANGE } from './tables/tables.js';

export interface MessageCount {
  table: Table;
  count: number;
  /** By the message table. */
  expected: number;
}

/** How many messages each roll-up has counted, and should have, in the days that the message table keeps. */
export async function messageCounts(reader: Reader): Promise<MessageCount[]> {
  const [messages] = await reader.rows<{ all: number; accepted: number; confirmed: number }>(sql`
    SELECT COUNT(*) AS "all", COUNT(*) FILTER (WHERE status = 'ACCEPTED') AS "accepted",
      COUNT(*) FILTER (WHERE confirmed = 1) AS "confirmed"
    FROM ${table(MESSAGES, null)} WHERE ${kept(reader)}`);
  const rollUps = [
    [INTAKE, 'message_count', messages?.all],
    [PRESENCE, 'message_count', messages?.accepted],
    [RANGE, 'position_count', messages?.confirmed],
    [CELLS, 'position_count', messages?.confirmed],
  ] as const;
  return Promise.all(
    rollUps.map(async ([rollUp, metric, expected]) => {
      const [row] = await reader.rows<{ count: number | null }>(
        sql`SELECT SUM(${identifier(metric)}) AS "count" FROM ${table(rollUp, null)} WHERE ${kept(reader)}`,
      );
      return { table: rollUp, count: row?.count ?? 0, expected: expected ?? 0 };
    }),
  );
}

function kept(reader: Reader): Sql {
  return within({ ...ALL_TIME, fromMs: reader.keptSinceMs(MESSAGES) });
}
