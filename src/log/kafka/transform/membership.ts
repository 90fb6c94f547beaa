import { AssignerProtocol } from 'kafkajs';
import type { Broker } from '../client/broker.js';
import { KafkaError } from '../client/kafka-error.js';
import type { Session } from '../client/session.js';
import type { Address } from '../wire/metadata-request.js';

/** How long a killed process keeps its partitions. Brokers allow no less by default. */
const SESSION_TIMEOUT_MS = 6000;
const REBALANCE_TIMEOUT_MS = 10_000;

/**
 * This process's place among the transform's processes, through a consumer group. A member is given a seat, not
 * partitions, so that added partitions have an owner at once. It only spreads the work: two processes that both
 * think a partition theirs are kept apart by the transactional id.
 */
export class Membership {
  private seat: [index: number, count: number] | null = null;
  private coordinator: Address | undefined;
  private memberId = '';
  private generationId: number | null = null;

  constructor(
    private readonly session: Session,
    private readonly groupId: string,
    private readonly topic: string,
  ) {}

  owns(partition: number): boolean {
    return this.seat !== null && partition % this.seat[1] === this.seat[0];
  }

  /** Heartbeats, or joins if the group is changing. To be called several times within the session timeout. */
  async renew(): Promise<void> {
    const { groupId, memberId, generationId } = this;
    try {
      this.coordinator ??= await this.session.coordinator('group', groupId);
      if (generationId === null) await this.join();
      else await this.call((broker) => broker.heartbeat({ groupId, memberId, groupGenerationId: generationId }));
    } catch (error) {
      this.generationId = null;
      if (KafkaError.is(error, 'REBALANCE_IN_PROGRESS')) return this.renew();
      if (KafkaError.is(error, 'UNKNOWN_MEMBER_ID')) this.memberId = '';
      this.seat = null;
      this.coordinator = undefined;
      throw error;
    }
  }

  /** Hands the partitions on without the wait for a timeout. */
  async leave(): Promise<void> {
    const { groupId, memberId } = this;
    if (memberId) await this.call((broker) => broker.leaveGroup({ groupId, memberId }));
  }

  private async join(): Promise<void> {
    const { MemberAssignment, MemberMetadata } = AssignerProtocol;
    const { groupId } = this;
    const metadata = MemberMetadata.encode({ version: 0, topics: [this.topic], userData: Buffer.alloc(0) });
    const { generationId, memberId, members } = await this.call((broker) =>
      broker.joinGroup({
        groupId,
        memberId: this.memberId,
        sessionTimeout: SESSION_TIMEOUT_MS,
        rebalanceTimeout: REBALANCE_TIMEOUT_MS,
        groupProtocols: [{ name: 'contrail-seats', metadata }],
      }),
    );
    this.memberId = memberId;
    // Only the group's leader is told the members.
    const memberIds = members.map((member) => member.memberId).sort();
    const groupAssignment = memberIds.map((id, index) => {
      const userData = Buffer.from(JSON.stringify([index, memberIds.length]));
      return { memberId: id, memberAssignment: MemberAssignment.encode({ version: 0, assignment: {}, userData }) };
    });
    const synced = await this.call((broker) => broker.syncGroup({ groupId, generationId, memberId, groupAssignment }));
    this.seat = JSON.parse(MemberAssignment.decode(synced.memberAssignment)!.userData.toString()) as [number, number];
    this.generationId = generationId;
  }

  private call<Answer>(ask: (broker: Broker) => Promise<Answer>): Promise<Answer> {
    return this.session.to(this.coordinator).call(ask);
  }
}
