import { ByteWriter } from './byte-writer.js';
import { type Request, TOPIC_ID_BYTES } from './request.js';

export interface Address {
  host: string;
  port: number;
}

export interface Metadata {
  brokers: Address[];
  controller: Address | undefined;
  errorCode: number;
  /** As Kafka's tools print it. */
  topicId: string;
  /** By partition; undefined while one has no leader. */
  leaders: (Address | undefined)[];
  /** By partition. It increases with each election. */
  leaderEpochs: number[];
  /** Of the partition with the fewest replicas. */
  replicationFactor: number;
}

/** Version 12 tells a topic's id, which is all that distinguishes a recreated topic from the one before it. */
export function metadataRequest(topic: string): Request<Metadata> {
  const writer = new ByteWriter();
  writer.structures([topic], (name) => writer.bytes(new Uint8Array(TOPIC_ID_BYTES)).compactString(name));
  writer.int8(0).int8(0); // do not create it, do not list permissions

  return {
    apiName: 'Metadata',
    apiKey: 3,
    apiVersion: 12,
    throttleComesFirst: true,
    body: [writer.noTaggedFields().written],

    read(reader) {
      const brokers = new Map(
        reader.structures(() => {
          const broker = [reader.int32(), { host: reader.compactString(), port: reader.int32() }] as const;
          reader.compactString(); // rack
          return broker;
        }),
      );
      reader.compactString(); // cluster id
      const controller = brokers.get(reader.int32());
      const [described] = reader.structures(() => {
        const errorCode = reader.int16();
        reader.compactString(); // name
        const topicId = reader.bytes(TOPIC_ID_BYTES)!.toString('base64url');
        reader.skip(1); // whether internal
        const leaders: Metadata['leaders'] = [];
        const leaderEpochs: number[] = [];
        let replicationFactor = Infinity;
        reader.structures(() => {
          reader.skip(2); // error code, which the leader implies
          const partition = reader.int32();
          leaders[partition] = brokers.get(reader.int32());
          leaderEpochs[partition] = reader.int32();
          // All replicas, those in sync, and those offline.
          const [replicas] = Array.from({ length: 3 }, () => reader.compactArray(() => reader.int32()));
          replicationFactor = Math.min(replicationFactor, replicas.length);
        });
        reader.skip(4); // permissions
        return { errorCode, topicId, leaders, leaderEpochs, replicationFactor };
      });
      return { brokers: [...brokers.values()], controller, ...described };
    },
  };
}
