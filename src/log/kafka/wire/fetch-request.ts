import { ByteWriter } from './byte-writer.js';
import type { RecordSet } from './decode-records.js';
import { type Request, TOPIC_ID_BYTES } from './request.js';

export const READ_UNCOMMITTED = 0;
export const READ_COMMITTED = 1;

/** For one partition, and for a whole answer. A first batch that is larger still comes whole. */
const PARTITION_BYTES = 1024 * 1024;
const ANSWER_BYTES = 8 * PARTITION_BYTES;

export interface FetchPosition {
  partition: number;
  offset: number;
}

export interface FetchedPartition extends Pick<RecordSet, 'partition' | 'bytes' | 'abortedTransactions'> {
  errorCode: number;
  /** The end of the log for a reader of committed records: the first open transaction starts there. */
  stableOffset: number;
}

/**
 * Version 13 names the topic by its id, so an offset is never applied to a recreated topic. A broker rejects the request
 * unless its epoch for each partition is the one in `leaderEpochs`, so a deposed leader cannot report a false end.
 */
export function fetchRequest(
  topicId: string,
  leaderEpochs: readonly number[],
  positions: readonly FetchPosition[],
  waitMs: number,
): Request<{ errorCode: number; partitions: FetchedPartition[] }> {
  const writer = new ByteWriter();
  writer.int32(-1).int32(waitMs).int32(1).int32(ANSWER_BYTES).int8(READ_COMMITTED); // no replica; at least 1 byte
  writer.int32(0).int32(-1); // no fetch session
  writer.structures([topicId], (id) => {
    writer.bytes(Buffer.from(id, 'base64url')).structures(positions, ({ partition, offset }) => {
      // The -1s are what only replicas say: the last epoch fetched, their first offset.
      writer.int32(partition).int32(leaderEpochs[partition]).int64(offset).int32(-1).int64(-1).int32(PARTITION_BYTES);
    });
  });
  writer.structures([], () => {}).compactString(''); // no topics to forget, no rack

  return {
    apiName: 'Fetch',
    apiKey: 1,
    apiVersion: 13,
    throttleComesFirst: true,
    body: [writer.noTaggedFields().written],

    read(reader) {
      const errorCode = reader.int16();
      reader.skip(4); // session id
      const topics = reader.structures(() => {
        reader.skip(TOPIC_ID_BYTES);
        return reader.structures(() => {
          const partition = reader.int32();
          const errorCode = reader.int16();
          reader.skip(8); // high watermark
          const stableOffset = reader.int64();
          reader.skip(8); // first offset
          const abortedTransactions = reader.structures(() => ({
            producerId: reader.int64(),
            firstOffset: reader.int64(),
          }));
          reader.skip(4); // preferred replica
          const bytes = reader.compactBytes() ?? Buffer.alloc(0);
          return { partition, errorCode, stableOffset, abortedTransactions, bytes };
        });
      });
      return { errorCode, partitions: topics.flat() };
    },
  };
}
