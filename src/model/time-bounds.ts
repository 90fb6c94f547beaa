import { HOUR_MS } from './period.js';

/** No receiver is older; an earlier time is from a clock that was never set, or is not in milliseconds. */
export const MIN_TIME_MS = Date.UTC(2000, 0, 1);
/** No drift explains a later time: it is not in milliseconds. */
const MAX_TIME_MS = Date.UTC(2200, 0, 1);

/** How far a sender's clock may be ahead of the server's. It is Kafka's own bound on a record's timestamp. */
export const MAX_CLOCK_AHEAD_MS = HOUR_MS;

/** Whether a clock that has been set, however badly, can have given `timeMs`. */
export function isValidClockTime(timeMs: number): boolean {
  return timeMs >= MIN_TIME_MS && timeMs < MAX_TIME_MS;
}
