import { MESSAGE_FIELDS } from '../model/message-fields.js';
import type { Message } from '../model/message.js';
import type { Period } from '../model/period.js';
import { column, messagesWithin, table } from './fragments.js';
import { and, identifier, join, type OptionalSql, type Sql, sql } from './sql.js';
import type { Reader } from './store.js';
import { MESSAGES } from './tables/tables.js';

export const ALL_FIELDS = Object.keys(MESSAGE_FIELDS) as readonly (keyof Message)[];

export interface MessageSelection<Field extends keyof Message> {
  fields: readonly Field[];
  period: Period;
  where?: OptionalSql;
  /** What follows the WHERE clause, such as a LIMIT. Druid orders plain rows by `__time` alone. */
  suffix?: Sql;
  /** Reads what there is, even while the store lacks rows of the period. */
  unguarded?: boolean;
}

/** Some fields of the messages of a period, as a `Message` has them, in no order. */
export async function selectMessages<Field extends keyof Message>(
  reader: Reader,
  { fields, period, where, suffix = sql``, unguarded }: MessageSelection<Field>,
): Promise<Pick<Message, Field>[]> {
  const distinct = [...new Set(fields)];
  const rows = await reader.rows<Record<string, unknown>>(sql`
    SELECT ${join(distinct.map((field) => sql`${column(field)} AS ${identifier(field)}`))}
    FROM ${table(MESSAGES, unguarded ? null : period)}
    WHERE ${and(messagesWithin(period), where)} ${suffix}`);
  for (const flag of distinct.filter((field) => MESSAGE_FIELDS[field].type === 'boolean')) {
    for (const row of rows) if (row[flag] !== null) row[flag] = row[flag] === 1;
  }
  return rows as Pick<Message, Field>[];
}
