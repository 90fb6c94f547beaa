import type { LogReader } from '../../log/log.js';
import { ContrailError } from '../../model/contrail-error.js';
import type { Message } from '../../model/message.js';

/** Callers ask for the last seconds of the log, which take a fraction of this to read. */
const DEADLINE_MS = 20_000;

/** The enriched log, from the messages processed at an instant to its present end. */
export async function* messagesSince(log: LogReader, sinceMs: number): AsyncGenerator<readonly Message[]> {
  for await (const { messages, caughtUp } of log.tail({ sinceMs }, AbortSignal.timeout(DEADLINE_MS))) {
    yield messages;
    if (caughtUp) return;
  }
  throw new ContrailError('UNAVAILABLE', 'The log is away, or the store is far behind it. Try again later.');
}
