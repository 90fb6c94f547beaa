import { floorTo } from '../../model/period.js';

/**
 * Between two groups of sleepers, the process reads its log and answers requests. Small groups keep what they are sent
 * fresh, and large ones cost less, which matters once the sleepers are many.
 */
const GROUPS_PER_ROUND = 16;
const SMALLEST_GROUP = 64;
const LARGEST_GROUP = 256;
/** A group of costly subscriptions ends early. */
const MAX_GROUP_MS = 12;

export interface Sleeper {
  intervalMs: number;
  rank: number;
  wake(dueMs: number): void;
}

interface Rhythm {
  intervalMs: number;
  /** For the next round. */
  waiting: Set<Sleeper>;
  /** Null while a round is under way. */
  timer: NodeJS.Timeout | null;
}

const rhythms = new Map<number, Rhythm>();

/**
 * A round is due at each multiple of the interval, but waits for the end of the one before. So a round that overruns
 * costs nobody an update, and a process with too much to do slows all its sleepers alike.
 */
export function sleepUntilRound(sleeper: Sleeper): void {
  const { intervalMs } = sleeper;
  let rhythm = rhythms.get(intervalMs);
  if (!rhythm) {
    rhythms.set(intervalMs, (rhythm = { intervalMs, waiting: new Set(), timer: null }));
    schedule(rhythm, floorTo(performance.now(), intervalMs) + intervalMs);
  }
  rhythm.waiting.add(sleeper);
}

export function stopSleeping(sleeper: Sleeper): void {
  const rhythm = rhythms.get(sleeper.intervalMs);
  if (!rhythm?.waiting.delete(sleeper) || rhythm.waiting.size > 0 || !rhythm.timer) return;
  clearTimeout(rhythm.timer);
  rhythms.delete(rhythm.intervalMs);
}

function schedule(rhythm: Rhythm, dueMs: number): void {
  const begin = (): void => {
    // A timer can fire a little early, which must not give the same round twice.
    if (performance.now() < dueMs) return schedule(rhythm, dueMs);
    const sleepers = [...rhythm.waiting].sort((a, b) => a.rank - b.rank);
    rhythm.waiting.clear();
    rhythm.timer = null;
    wakeFrom(0, sleepers, rhythm, dueMs, performance.now());
  };
  rhythm.timer = setTimeout(begin, Math.max(0, Math.ceil(dueMs - performance.now())));
}

function wakeFrom(first: number, sleepers: readonly Sleeper[], rhythm: Rhythm, dueMs: number, yieldedMs: number): void {
  const { intervalMs, waiting } = rhythm;
  const end = first + Math.min(Math.max(Math.ceil(sleepers.length / GROUPS_PER_ROUND), SMALLEST_GROUP), LARGEST_GROUP);
  const startedMs = performance.now();
  let next = first;
  let elapsedMs = 0;
  // A group runs on for as long as the other work before it did, so that a busy import cannot stretch the round.
  while (next < sleepers.length && elapsedMs < MAX_GROUP_MS && (next < end || elapsedMs < startedMs - yieldedMs)) {
    sleepers[next++].wake(dueMs);
    elapsedMs = performance.now() - startedMs;
  }
  // Also after the last group, whose sleepers are back only once their updates are sent.
  if (first < sleepers.length) setImmediate(wakeFrom, next, sleepers, rhythm, dueMs, startedMs + elapsedMs);
  else if (waiting.size === 0) rhythms.delete(intervalMs);
  else schedule(rhythm, Math.max(dueMs + intervalMs, floorTo(performance.now(), intervalMs)));
}
