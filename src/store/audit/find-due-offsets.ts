import type { Extent, LogReader } from '../../log/log.js';
import { messagesSince } from '../messages/messages-since.js';

/**
 * For each partition, the offset below which every record was processed before `dueMs`. The log alone decides this:
 * a store that has lost its newest rows would say that it has not reached them yet.
 */
export async function findDueOffsets(
  log: LogReader,
  extent: Extent,
  dueMs: number | null,
): Promise<Map<number, number>> {
  const due = new Map(extent.partitions.map(({ partition, transformedOffset }) => [partition, transformedOffset]));
  const open = new Set(due.keys());
  if (dueMs === null) return due;
  for await (const messages of messagesSince(log, dueMs)) {
    for (const { epoch, partition, offset } of messages) {
      if (epoch === extent.epoch && open.delete(partition)) due.set(partition, Math.min(offset, due.get(partition)!));
    }
    if (open.size === 0) break;
  }
  return due;
}
