import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { SECOND_MS } from '../model/period.js';

/** Below this, collecting sooner saves little and slows large answers. */
const LARGE_HEAP_BYTES = 200 * 1024 * 1024;

/**
 * Every state of the sky lives just long enough to reach the old generation. Left to itself, V8 lets that grow to four
 * times what is alive before it collects; once the heap is large, this makes it one and three quarters.
 */
export function limitHeapGrowth(): void {
  const watch = setInterval(() => {
    if (getHeapStatistics().used_heap_size < LARGE_HEAP_BYTES) return;
    setFlagsFromString('--heap-growing-percent=75');
    clearInterval(watch);
  }, SECOND_MS).unref();
}
