import { readdirSync, readFileSync } from 'node:fs';
import { getPriority, setPriority } from 'node:os';

/** Elsewhere a priority belongs to the whole process, so these functions do nothing. */
const HAS_THREAD_PRIORITIES = process.platform === 'linux';
/** Such a thread gets a third of the main thread's share of a contended core. */
const STORE_NICE_INCREMENT = 5;
const MAX_NICE = 19;
const CALLING_THREAD = 0;

export function lowerThreadPriority(niceIncrement: number, threadId = CALLING_THREAD): void {
  if (!HAS_THREAD_PRIORITIES) return;
  try {
    setPriority(threadId, Math.min(MAX_NICE, getPriority(threadId) + niceIncrement));
  } catch {
    // A sandbox may forbid the call, and the server works without it.
  }
}

/**
 * Lets the main thread, which serves the sockets, run ahead of libuv's threads and of DuckDB's, which inherit their name.
 * V8's helper threads keep their priority, because the main thread waits for them during garbage collection.
 */
export function prioritizeMainThread(): void {
  if (!HAS_THREAD_PRIORITIES) return;
  for (const threadId of readdirSync('/proc/self/task').map(Number)) {
    if (readThreadName(threadId).startsWith('libuv')) lowerThreadPriority(STORE_NICE_INCREMENT, threadId);
  }
}

/** Empty if the thread has ended. */
function readThreadName(threadId: number): string {
  try {
    return readFileSync(`/proc/self/task/${threadId}/comm`, 'utf8');
  } catch {
    return '';
  }
}
