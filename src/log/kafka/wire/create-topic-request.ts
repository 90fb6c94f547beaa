import { ByteWriter } from './byte-writer.js';
import type { Request } from './request.js';

const CREATE_TIMEOUT_MS = 15_000;

/** As a replication factor, it selects the cluster's `default.replication.factor`. */
export const CLUSTER_DEFAULT = -1;

export interface TopicSpecification {
  name: string;
  partitionCount: number;
  replicationFactor: number;
  configs: Readonly<Record<string, string | number>>;
}

export interface CreateTopicResponse {
  errorCode: number;
  errorMessage: string;
  /** -1 after an error, or without the DescribeConfigs permission. */
  replicationFactor: number;
}

/** Version 5 returns the replication factor that the cluster chose, also with `validateOnly`. */
export function buildCreateTopicRequest(
  topic: TopicSpecification,
  validateOnly: boolean,
): Request<CreateTopicResponse> {
  const writer = new ByteWriter();
  writer.structures([topic], ({ name, partitionCount, replicationFactor, configs }) => {
    writer.compactString(name).int32(partitionCount).int16(replicationFactor).compactLength(0); // no assignments
    writer.structures(Object.entries(configs), ([key, value]) => writer.compactString(key).compactString(`${value}`));
  });
  writer.int32(CREATE_TIMEOUT_MS).int8(Number(validateOnly));

  return {
    apiName: 'CreateTopics',
    apiKey: 19,
    apiVersion: 5,
    throttleComesFirst: true,
    body: [writer.noTaggedFields().written],

    read(reader) {
      reader.unsignedVarint(); // topic count
      reader.compactString(); // name
      const errorCode = reader.int16();
      const errorMessage = reader.compactString();
      reader.skip(4); // partition count
      return { errorCode, errorMessage, replicationFactor: reader.int16() };
    },
  };
}
