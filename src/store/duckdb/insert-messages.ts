import type { DuckDBConnection } from '@duckdb/node-api';
import { MESSAGE_FIELDS } from '../../model/message-fields.js';
import type { Message } from '../../model/message.js';
import { columnsOf } from '../tables/columns.js';
import { MESSAGES, ROLL_UPS } from '../tables/tables.js';
import { TableAppender } from './table-appender.js';
import { rollUpStatement } from './table-statements.js';

const messageAppender = new TableAppender<Message>(
  MESSAGES.id,
  columnsOf(MESSAGES).map(({ fields: [field] }) => ({
    kind: MESSAGE_FIELDS[field].type === 'string' ? 'text' : 'number',
    of: (message) => message[field],
  })),
);
const ROLL_UP_STATEMENTS = ROLL_UPS.map(rollUpStatement);

/** Adds messages, which follow the stored ones in the log, to all five tables. */
export async function insertMessages(connection: DuckDBConnection, messages: readonly Message[]): Promise<void> {
  await messageAppender.append(connection, messages);
  for (const statement of ROLL_UP_STATEMENTS) await connection.run(statement, [BigInt(messages[0].offset)]);
}
