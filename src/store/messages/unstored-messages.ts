import type { LogReader } from '../../log/log.js';
import type { Message } from '../../model/message.js';
import type { Reader } from '../store.js';
import { MESSAGES } from '../tables/tables.js';
import { messagesSince } from './messages-since.js';

/** The end of the enriched log that the store may not have read yet. What came before it, queries see from now on. */
export async function* unstoredMessages(log: LogReader, reader: Reader): AsyncGenerator<readonly Message[]> {
  yield* messagesSince(log, await reader.storedUntilMs(MESSAGES));
}
