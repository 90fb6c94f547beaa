import type { Address } from '../wire/metadata-request.js';

export interface Producer {
  transactionalId: string;
  producerId: number;
  producerEpoch: number;
}

export interface Member {
  groupId: string;
  memberId: string;
}

type ByTopic<Partition> = { topic: string; partitions: Partition[] }[];

/** The requests that kafkajs's own broker class makes for us. It gives 64-bit values as text. */
export interface Broker {
  describeConfigs(request: {
    resources: { type: number; name: string }[];
  }): Promise<{ resources: { configEntries: { configName: string; configValue: string }[] }[] }>;
  createPartitions(request: { topicPartitions: { topic: string; count: number }[] }): Promise<unknown>;
  listOffsets(request: {
    isolationLevel: number;
    topics: ByTopic<{ partition: number; timestamp: number }>;
  }): Promise<{ responses: ByTopic<{ offset: string }> }>;

  findGroupCoordinator(request: { groupId: string; coordinatorType: number }): Promise<{ coordinator: Address }>;
  joinGroup(
    request: Member & {
      sessionTimeout: number;
      rebalanceTimeout: number;
      groupProtocols: { name: string; metadata: Buffer }[];
    },
  ): Promise<{ generationId: number; memberId: string; members: { memberId: string }[] }>;
  syncGroup(
    request: Member & { generationId: number; groupAssignment: { memberId: string; memberAssignment: Buffer }[] },
  ): Promise<{ memberAssignment: Buffer }>;
  heartbeat(request: Member & { groupGenerationId: number }): Promise<unknown>;
  leaveGroup(request: Member): Promise<unknown>;
  offsetFetch(request: {
    groupId: string;
    topics: ByTopic<{ partition: number }>;
  }): Promise<{ responses: ByTopic<{ partition: number; offset: string; metadata: string | null }> }>;

  initProducerId(request: {
    transactionalId: string | null;
    transactionTimeout: number;
  }): Promise<{ producerId: string; producerEpoch: number }>;
  addPartitionsToTxn(request: Producer & { topics: ByTopic<number> }): Promise<unknown>;
  addOffsetsToTxn(request: Producer & { groupId: string }): Promise<unknown>;
  txnOffsetCommit(
    request: Producer & { groupId: string; topics: ByTopic<{ partition: number; offset: number; metadata: string }> },
  ): Promise<unknown>;
  endTxn(request: Producer & { transactionResult: boolean }): Promise<unknown>;
}
