import { setTimeout } from 'node:timers/promises';

/** By name, since Node's own errors come from another realm than a Jest test's. */
const PROGRAMMING_ERROR_NAMES = new Set(['TypeError', 'ReferenceError', 'RangeError']);
/** `fetch` reports a failed connection and a truncated body as a TypeError with one of these messages. */
const NETWORK_ERROR_MESSAGES = new Set(['fetch failed', 'terminated']);

const isProgrammingError = (error) =>
  PROGRAMMING_ERROR_NAMES.has(error?.name) && !NETWORK_ERROR_MESSAGES.has(error.message);

/**
 * Polls `condition` until its result is truthy, and returns that result. A programming error is rethrown at once. Any
 * other error, such as that of a server that is starting, is retried and becomes the cause of a timeout.
 */
export async function until(condition, description = String(condition), timeoutMs = 110_000) {
  const deadlineMs = Date.now() + timeoutMs;
  let cause;
  for (let delayMs = 20; Date.now() < deadlineMs; delayMs = Math.min(delayMs * 1.5, 500)) {
    try {
      const result = await condition();
      if (result) return result;
    } catch (error) {
      if (isProgrammingError(error)) throw error;
      cause = error;
    }
    await setTimeout(delayMs);
  }
  throw new Error(`Timed out waiting for ${description}${cause ? `: ${cause.message}` : ''}`, { cause });
}
