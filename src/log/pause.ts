import { setTimeout as sleep } from 'node:timers/promises';

/** Ends early, and quietly, when `signal` aborts. */
export async function pause(durationMs: number, signal: AbortSignal): Promise<void> {
  if (durationMs > 0) await sleep(durationMs, null, { signal }).catch(() => {});
}
