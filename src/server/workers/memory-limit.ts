import { totalmem } from 'node:os';
import { getHeapStatistics, type HeapInfo } from 'node:v8';
import type { ContrailError } from '../../model/contrail-error.js';
import { overLimit } from '../admission/over-limit.js';

export const MIB = 2 ** 20;

/**
 * Node ends a worker that reaches V8's heap limit by small allocations, but one large allocation there aborts the whole
 * process. So an operation is stopped at this share of V8's limit. V8 collects before it is halfway from the live size
 * to its limit, so garbage alone does not reach this share.
 */
export const USABLE_HEAP_SHARE = 0.7;

/** For all workers together. The rest is for the live state, the embedded store and the page cache. */
export const TOTAL_LIMIT_BYTES = Math.min(process.constrainedMemory() || Infinity, totalmem()) / 2;

/** `--max-old-space-size` overrides a worker's own V8 limit, and can make it lower than `configuredBytes` needs. */
export function getLimitBytes(heap: HeapInfo, configuredBytes: number): number {
  return Math.min(configuredBytes, heap.heap_size_limit * USABLE_HEAP_SHARE);
}

export function createMemoryError(limitBytes: number): ContrailError {
  return overLimit(
    'The operation needs too many megabytes of memory',
    Math.round(limitBytes / MIB),
    'Request a shorter time range, or fewer items or fields.',
  );
}

/** For a worker, before one allocation of `byteCount`, which the main thread's sampling would see too late. */
export function assertHeapCapacity(byteCount: number, configuredBytes: number): void {
  if (byteCount < MIB) return;
  const heap = getHeapStatistics();
  const limitBytes = getLimitBytes(heap, configuredBytes);
  if (heap.used_heap_size + byteCount > limitBytes) throw createMemoryError(limitBytes);
}
