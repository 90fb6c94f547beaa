import { PerformanceObserver } from 'node:perf_hooks';
import { getHeapSpaceStatistics, setFlagsFromString } from 'node:v8';

const LARGEST_BYTES = 16 * 1024 * 1024;

/**
 * V8 lets the young generation grow to four times this, and with it the buffers that wait for its next collection. The
 * transform is no faster for that. Its size cannot be set in a running process, but its growth can be stopped.
 */
export function limitYoungGeneration(): void {
  const observer = new PerformanceObserver(() => {
    const young = getHeapSpaceStatistics().find(({ space_name: name }) => name === 'new_space')!;
    if (young.space_size < LARGEST_BYTES) return;
    setFlagsFromString('--semi-space-growth-factor=1');
    observer.disconnect();
  });
  observer.observe({ type: 'gc' });
}
