import type { Pull } from './pulled-stream.js';
import { type Sleeper, sleepUntilRound, stopSleeping } from './rounds.js';

/**
 * A pull calls `look` once each interval until that finds something, and fails once `signal` aborts.
 * Subscribers of one interval wake together and see the same states, whose text is then written once for them all.
 * They wake by `rank`: neighbours on the map then find their aircraft in the processor's cache.
 */
export function beat<Found>(
  intervalMs: number,
  rank: number,
  signal: AbortSignal,
  look: (dueMs: number) => Found | null,
): Pull<Found> {
  let give: (found: Found) => void;
  let fail: ((reason: unknown) => void) | undefined;
  let isOver = signal.aborted;
  const sleeper: Sleeper = { intervalMs, rank, wake };

  function sleep(): void {
    if (isOver) fail!(signal.reason);
    else sleepUntilRound(sleeper);
  }

  function wake(dueMs: number): void {
    try {
      const found = isOver ? null : look(dueMs);
      if (found === null) sleep();
      else give(found);
    } catch (error) {
      fail!(error);
    }
  }

  signal.addEventListener('abort', () => {
    isOver = true;
    stopSleeping(sleeper);
    fail?.(signal.reason);
  });
  return (onFound, onError) => {
    give = onFound;
    fail = onError;
    sleep();
  };
}
