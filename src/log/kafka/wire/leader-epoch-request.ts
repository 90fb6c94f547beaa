import { ByteWriter } from './byte-writer.js';
import type { Request } from './request.js';

/** OffsetForLeaderEpoch. For the current `leaderEpoch` it returns the log end offset, which ListOffsets hides from clients. */
export function buildLeaderEpochRequest(
  topic: string,
  partition: number,
  leaderEpoch: number,
): Request<{ errorCode: number; endOffset: number }> {
  const writer = new ByteWriter().int32(-1); // no replica
  writer.structures([topic], (name) => {
    writer.compactString(name).structures([partition], (index) => {
      writer.int32(index).int32(leaderEpoch).int32(leaderEpoch); // the current epoch, and the requested one
    });
  });

  return {
    apiName: 'OffsetForLeaderEpoch',
    apiKey: 23,
    apiVersion: 4,
    throttleComesFirst: true,
    body: [writer.noTaggedFields().written],

    read(reader) {
      const [[response]] = reader.structures(() => {
        reader.compactString(); // topic
        return reader.structures(() => {
          const errorCode = reader.int16();
          reader.skip(8); // partition, leader epoch
          return { errorCode, endOffset: reader.int64() };
        });
      });
      return response;
    },
  };
}
