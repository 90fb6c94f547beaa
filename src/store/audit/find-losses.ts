import { type Extent, type LogReader, type Loss, LOSS_PREFIX } from '../../log/log.js';
import type { OffsetRange } from './ledger.js';

/** Records that left the log before the transform had read them, whether or not it has come to the hole yet. */
export async function findLosses(log: LogReader, { epoch, partitions }: Extent): Promise<OffsetRange[]> {
  const noted = (await log.control.list<Loss>(LOSS_PREFIX))
    .map(([, loss]) => loss)
    .filter((loss) => loss.epoch === epoch);
  const ahead = partitions.map(({ partition, transformedOffset, firstOffset }) => {
    // The transform notes a hole before it commits an offset beyond it.
    const passed = noted.filter((loss) => loss.partition === partition).map((loss) => loss.resumedAt);
    return { partition, expected: Math.max(transformedOffset, ...passed), resumedAt: firstOffset };
  });
  return [...noted, ...ahead]
    .filter(({ expected, resumedAt }) => resumedAt > expected)
    .map(({ partition, expected, resumedAt }) => ({ partition, firstOffset: expected, lastOffset: resumedAt - 1 }));
}
