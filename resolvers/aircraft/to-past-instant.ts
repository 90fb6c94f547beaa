import { SAME_BROADCAST_MS } from '../../src/model/fusion/fix.js';
import { MINUTE_MS } from '../../src/model/period.js';
import { badArgument } from '../basics/bad-argument.js';

/** The customary tolerance for a client's clock, as in Kerberos. */
const MAX_CLOCK_SKEW_MINUTES = 5;

/** Completes the description of an argument that `toPastInstant` checks. */
export const CLOCK_SKEW_DESCRIPTION = `Up to ${MAX_CLOCK_SKEW_MINUTES} minutes ahead of the server's clock counts as now; later is an error.`;

/**
 * Validates the argument `name`, which must not be in the future. An instant within the clock skew tolerance is clamped
 * to `nowMs`, since every state would have expired by then.
 */
export function toPastInstant(timeMs: number, nowMs: number, name: string): number {
  // A live timestamp can be this far ahead, and a client may pass it back.
  if (timeMs <= nowMs + SAME_BROADCAST_MS) return timeMs;
  if (timeMs <= nowMs + MAX_CLOCK_SKEW_MINUTES * MINUTE_MS) return nowMs;
  const [time, now] = [timeMs, nowMs].map((instantMs) => new Date(instantMs).toISOString());
  throw badArgument(
    name,
    `is in the future: it is ${time}, and the server's time is ${now}. Pass a past instant, or omit it for the present`,
  );
}
