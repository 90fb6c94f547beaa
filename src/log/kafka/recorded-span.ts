import { isWithin, type Period } from '../../model/period.js';
import type { Session } from './client/session.js';
import type { Topic } from './client/topic.js';
import { type OffsetRange, readRange } from './read-range.js';

/** This many records in a row from other times are taken to mean that no more of a period follow. */
const LOOKAHEAD_RECORDS = 100_000;

/**
 * The least span of a partition that holds the records stamped in a period. Kafka's index finds the first record at or
 * after an instant. Senders' clocks differ and backlogs arrive late, so the period's last record is found by reading on.
 */
export async function recordedSpan(
  session: Session,
  topic: Topic,
  partition: number,
  period: Period,
): Promise<OffsetRange> {
  let firstOffset = await topic.offsetAt(session, partition, period.fromMs);
  let endOffset = Math.max(firstOffset, await topic.offsetAt(session, partition, period.toMs));
  for await (const records of readRange(session, topic, { partition, firstOffset: endOffset, endOffset: Infinity })) {
    for (const { offset, timestampMs } of records) {
      if (!isWithin(timestampMs, period)) continue;
      if (firstOffset === endOffset) firstOffset = offset;
      endOffset = offset + 1;
    }
    if (records.at(-1)!.offset - endOffset > LOOKAHEAD_RECORDS) break;
  }
  return { partition, firstOffset, endOffset };
}
