import { ByteWriter } from './byte-writer.js';
import type { Request } from './request.js';

const ALL_REPLICAS = -1;
const REPLICATION_TIMEOUT_MS = 10_000;

/** No tagged fields for the partition, for the topic or for the request. */
const ENDING = new Uint8Array(3);

export interface Delivery {
  topic: string;
  partition: number;
  batch: Buffer;
  transactionalId: string | null;
}

/** Sends one batch that is already encoded. The answer is the error code that the broker gives for its partition. */
export function produceRequest({ topic, partition, batch, transactionalId }: Delivery): Request<number> {
  const writer = new ByteWriter().compactString(transactionalId).int16(ALL_REPLICAS).int32(REPLICATION_TIMEOUT_MS);
  writer.compactLength(1).compactString(topic).compactLength(1).int32(partition).compactLength(batch.length);

  return {
    apiName: 'Produce',
    apiKey: 0,
    apiVersion: 9,
    throttleComesFirst: false,
    body: [writer.written, batch, ENDING],

    read(reader) {
      const [[errorCode]] = reader.structures(() => {
        reader.compactString(); // topic
        return reader.structures(() => {
          reader.skip(4); // partition
          const errorCode = reader.int16();
          reader.skip(24); // base offset, append time, first offset
          reader.structures(() => [reader.int32(), reader.compactString()]); // the records at fault
          reader.compactString(); // message
          return errorCode;
        });
      });
      return errorCode;
    },
  };
}
