import type { RawRecord } from '../raw-record.js';
import { KafkaError } from './client/kafka-error.js';
import { patiently } from './client/patiently.js';
import type { Session } from './client/session.js';
import { type Fetched, Topic } from './client/topic.js';
import { decodeRecords } from './wire/decode-records.js';

export interface OffsetRange {
  partition: number;
  firstOffset: number;
  /** One past the last. */
  endOffset: number;
}

/** The committed records of a range that the topic still holds. It never waits for more. */
export async function* readRange(session: Session, topic: Topic, range: OffsetRange): AsyncGenerator<RawRecord[]> {
  const { partition } = range;
  let { firstOffset: offset, endOffset } = range;
  let current: Topic | null = topic;

  /** Null if the offset is beyond the end. */
  async function fetchHeld(): Promise<Fetched | null> {
    const described = current ?? (await Topic.describe(session, topic.name));
    if (described.epoch !== topic.epoch) throw new KafkaError('RECREATED', false, `${topic.name} was recreated.`);
    current = null;
    const fetched = await described.fetch(session, [{ partition, offset }]).then(
      ([fetched]) => fetched,
      (error: unknown) => {
        if (!KafkaError.is(error, 'OFFSET_OUT_OF_RANGE')) throw error;
      },
    );
    if (fetched && fetched.endOffset < endOffset)
      endOffset = Math.min(endOffset, await described.endOffset(session, partition));
    const firstHeld = fetched ? offset : await described.firstOffset(session, partition);
    current = described;
    if (firstHeld <= offset) return fetched ?? null;
    offset = firstHeld;
    return fetchHeld();
  }

  if (!topic.partitions.includes(partition)) return;
  while (offset < endOffset) {
    const fetched = await patiently(fetchHeld);
    if (!fetched) return;
    for (const slice of decodeRecords(fetched)) {
      offset = slice.nextOffset;
      const records = slice.records.filter((record) => record.offset < endOffset);
      if (records.length > 0) yield records;
      if (offset >= endOffset) return;
    }
  }
}

/** The last committed record that is wanted. Null if the partition holds none. */
export async function readLast(
  session: Session,
  topic: Topic,
  partition: number,
  isWanted: (record: RawRecord) => boolean = () => true,
): Promise<RawRecord | null> {
  const firstHeld = await topic.firstOffset(session, partition);
  let endOffset = await topic.endOffset(session, partition);
  let last: RawRecord | null = null;
  // Any number of markers and aborted records may follow it.
  for (let span = 4; !last && endOffset > firstHeld; span *= 8) {
    const firstOffset = Math.max(firstHeld, endOffset - span);
    for await (const records of readRange(session, topic, { partition, firstOffset, endOffset }))
      last = records.findLast(isWanted) ?? last;
    endOffset = firstOffset;
  }
  return last;
}
