import type { Log, TailCursor } from '../../log/log.js';
import { ContrailError } from '../../model/contrail-error.js';
import { matchesMessage, type MessageFilter } from '../../model/message-filter.js';
import type { Message } from '../../model/message.js';
import { type Clock, SECOND_MS } from '../../model/period.js';
import { type Pull, pullOf } from './pulled-stream.js';

/** While a filter lets nothing through, its reader still gets a new cursor this often, before the old one expires. */
const CURSOR_EVERY_MS = 30 * SECOND_MS;

export interface MessageBatch {
  messages: readonly Message[];
  cursor: TailCursor;
}

export interface MessageChoice {
  filter: MessageFilter;
  /** Null starts now. */
  after: TailCursor | null;
}

/**
 * The log's batches, read no faster than they are pulled. The first comes at once, to give a cursor. Each stream reads
 * the whole log by itself, which lets it start anywhere and lag without holding memory.
 */
export async function messageBatches(
  log: Log,
  clock: Clock,
  { filter, after }: MessageChoice,
  signal: AbortSignal,
): Promise<Pull<MessageBatch>> {
  const batches = log.tail(after ? { after } : { sinceMs: clock() }, signal)[Symbol.asyncIterator]();
  signal.addEventListener('abort', () => {
    batches.return?.().catch(() => {});
  });

  let givenAtMs = -Infinity;
  return pullOf(async () => {
    for (;;) {
      const { done, value } = await batches.next();
      if (done) throw new ContrailError('UNAVAILABLE', 'The log has closed. Resume from the last cursor.');
      const messages = value.messages.filter((message) => matchesMessage(filter, message));
      if (messages.length === 0 && clock() - givenAtMs < CURSOR_EVERY_MS) continue;
      givenAtMs = clock();
      return { messages, cursor: value.cursor };
    }
  });
}
