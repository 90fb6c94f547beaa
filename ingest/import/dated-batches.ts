import type { SequenceRanges } from '../../src/log/sequence-ranges.js';
import { type Clock, DAY_MS } from '../../src/model/period.js';
import { type Batch, BATCH_BYTES, BATCH_LINES, type Line } from '../delivery/batch.js';
import type { ImportPlan } from './plan-import.js';

export interface DatedBatch extends Batch {
  /** UTC dates that no earlier batch had. */
  newDateCount: number;
}

/** Few enough that Druid opens their segments in about a second. */
const BATCH_DATES = 8;

/**
 * A recording's lines with their instants, except those whose index is in `skipped` and a partial last line. A line's
 * sequence number is its index, so that it is the same in every run.
 */
export async function* datedBatches(
  plan: ImportPlan,
  lineCount: number,
  skipped: SequenceRanges,
  now: Clock,
): AsyncGenerator<DatedBatch> {
  const { recording, source } = plan;
  const spread = plan.during !== null;
  const clock = plan.clock(lineCount);
  const dates = new Set<number>();
  let lines: Line[] = [];
  let sizeBytes = 0;
  let lineIndex = 0;
  let rangeIndex = 0;
  let sentDateCount = 0;

  const sealBatch = (): DatedBatch => {
    const origin = { source, firstSequence: lineIndex - lines.length };
    const batch = { lines, origin, newDateCount: dates.size - sentDateCount };
    sentDateCount = dates.size;
    lines = [];
    sizeBytes = 0;
    return batch;
  };

  for await (const passage of recording.passages(plan.headingCount)) {
    if (passage.ending === 'cut') continue;
    const readAtMs = now();
    for (const bytes of passage.lines) {
      const timeMs = clock(bytes);
      while (rangeIndex < skipped.length && skipped[rangeIndex][1] <= lineIndex) rangeIndex++;
      if (rangeIndex < skipped.length && skipped[rangeIndex][0] <= lineIndex) {
        if (lines.length > 0) yield sealBatch();
        lineIndex++;
        continue;
      }
      lines.push({ bytes, readAtMs, timeMs, spread });
      lineIndex++;
      sizeBytes += bytes.length;
      dates.add(Math.floor(timeMs / DAY_MS));
      if (lines.length >= BATCH_LINES || sizeBytes >= BATCH_BYTES || dates.size - sentDateCount >= BATCH_DATES) {
        yield sealBatch();
      }
    }
  }
  if (lines.length > 0) yield sealBatch();
}
