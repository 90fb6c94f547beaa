import type { Message } from '../../../model/message.js';
import { decodeEnriched, isOurs } from '../../enriched-record.js';
import type { Session } from '../client/session.js';
import type { Topic } from '../client/topic.js';
import type { RawPosition } from '../enriched-topic.js';
import { readLast, readRange } from '../read-range.js';
import { committedOffsets } from './committed-offsets.js';
import type { SavedMemory } from './saved-memory.js';
import type { Output, Route } from './transactional-writer.js';

/** Each output has the results of the raw records before this offset. */
export type Written = Readonly<Record<Output, number>>;

export const NONE_WRITTEN: Written = { json: 0, quality: 0 };

/** Which raw record a message or a verdict was made of. */
type Source = Pick<Message, 'epoch' | 'offset' | 'recordedAtMs'>;

/** The raw offset to go on from. Ask only once the partition's earlier writer is fenced. */
export async function resumeOffset(
  session: Session,
  route: Route,
  savedMemory: SavedMemory,
  stored: RawPosition | undefined,
): Promise<number> {
  const { groupId, raw, json, partition } = route;
  const committed = (await committedOffsets(session, groupId, raw))[partition];
  if (committed?.enrichedEpoch === json.epoch) return committed.offset;

  // Kafka forgets the offsets of a group that has been away for a week. The output knows, or else the saved memory.
  const last = await lastSource(session, json, partition);
  if (last?.epoch === raw.epoch) return last.offset + 1;
  const memory = await savedMemory.load(Infinity);
  if (memory) return memory.offset;

  // One of the two topics is new.
  const storedOffset = stored?.epoch === raw.epoch ? stored.offsets[partition] : null;
  return storedOffset ?? committed?.offset ?? raw.firstOffset(session, partition);
}

/**
 * Kafka may have ended a transaction on only some of its partitions, which leaves an output ahead of the offset or
 * behind it. So the output is asked, and `resumedAt` only stands in where it cannot tell.
 */
export async function writtenOffset(
  session: Session,
  route: Route,
  output: Output,
  resumedAt: number,
): Promise<number> {
  const { raw, partition, [output]: topic } = route;
  const last = await lastSource(session, topic, partition);
  if (!last) {
    const firstOffset = await topic.firstOffset(session, partition);
    const hasAllExpired = firstOffset > 0 && firstOffset === (await topic.endOffset(session, partition));
    return hasAllExpired ? resumedAt : 0;
  }
  if (last.epoch !== raw.epoch) return 0;

  const range = { partition, firstOffset: last.offset, endOffset: last.offset + 1 };
  const [record] = (await Array.fromAsync(readRange(session, raw, range))).flat();
  if (!record) return Math.min(range.endOffset, resumedAt);
  // A broker that loses the end of its log gives the offsets out again.
  return record.timestampMs === last.recordedAtMs ? range.endOffset : resumedAt;
}

async function lastSource(session: Session, topic: Topic, partition: number): Promise<Source | null> {
  const record = await readLast(session, topic, partition, ({ value }) => isOurs(String(value)));
  return record && decodeEnriched(String(record.value), record.timestampMs);
}
