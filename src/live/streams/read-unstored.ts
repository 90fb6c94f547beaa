import pLimit from 'p-limit';
import type { Log } from '../../log/log.js';
import type { Message } from '../../model/message.js';
import { unstoredMessages } from '../../store/messages/unstored-messages.js';
import type { Reader } from '../../store/store.js';

/** After a restart all clients subscribe at once, and each read is a scan of every aircraft's last messages. */
const inTurn = pLimit(4);

/** An aircraft's accepted messages that are in the log, but perhaps not yet in the store. */
export function readUnstored(log: Log, reader: Reader, address: string, signal: AbortSignal): Promise<Message[]> {
  return inTurn(async () => {
    signal.throwIfAborted();
    const found: Message[] = [];
    for await (const messages of unstoredMessages(log, reader)) {
      signal.throwIfAborted();
      for (const message of messages) if (message.address === address) found.push(message);
    }
    return found;
  });
}
