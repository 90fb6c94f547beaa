import type { Logger } from 'pino';
import type { OpenTransformer } from '../../log.js';
import { pause } from '../../pause.js';
import { type Cluster, Session } from '../client/session.js';
import type { ControlTopic } from '../control-topic.js';
import type { EnrichedTopic } from '../enriched-topic.js';
import type { Activity, Health } from '../health.js';
import type { Topics } from '../topics.js';
import { groupIdOf } from './committed-offsets.js';
import { Membership } from './membership.js';
import { PartitionTransform, type PassOn } from './partition-transform.js';

/** How often a process heartbeats, and looks for changes to the topics. */
const ROUND_MS = 500;

export interface Surroundings {
  passOn: PassOn;
  cluster: Cluster;
  topics: Topics;
  control: ControlTopic;
  enriched: EnrichedTopic;
  health: Health;
  logger: Logger;
  /** Asks for an orderly end. */
  stopping: AbortSignal;
  /** Cuts every connection, when that end takes too long. */
  closed: AbortSignal;
}

/** This process's share of the transform: keeps one worker running for each partition that it owns. */
export class TransformProcess {
  /** By partition. */
  private readonly workers = new Map<number, AbortController>();
  private readonly unfinished = new Set<Promise<void>>();

  constructor(
    private readonly open: OpenTransformer,
    private readonly around: Surroundings,
  ) {}

  run(): Promise<void> {
    const { cluster, topics, health, stopping, closed } = this.around;
    return Session.during(cluster, closed, async (session) => {
      const membership = new Membership(session, groupIdOf(topics.names), topics.names.raw);
      const everyRound = (name: string, step: () => Promise<void>): Promise<void> =>
        health.repeat(name, stopping, async (activity) => {
          await step();
          activity.progressed();
          await pause(ROUND_MS, stopping);
        });
      await Promise.all([
        everyRound("The transform's group", () => membership.renew().finally(() => this.release(membership))),
        everyRound('The transform', () => this.staff(membership)),
      ]);
      for (const worker of this.workers.values()) worker.abort();
      await Promise.all(this.unfinished);
      // Kafka may be away, and then the session's timeout does the same.
      await membership.leave().catch(() => {});
    });
  }

  private async staff(membership: Membership): Promise<void> {
    const { topics, enriched } = this.around;
    const { recreated } = await enriched.state();
    const raw = await topics.get('raw');
    const owned = recreated ? [] : raw.partitions.filter((partition) => membership.owns(partition));
    for (const partition of this.workers.keys()) if (!owned.includes(partition)) this.dismiss(partition);
    for (const partition of owned) if (!this.workers.has(partition)) this.hire(partition);
    await topics.growOutputs();
  }

  /** At once, or a worker that the new owner has fenced would fence it in turn. */
  private release(membership: Membership): void {
    for (const partition of this.workers.keys()) if (!membership.owns(partition)) this.dismiss(partition);
  }

  private hire(partition: number): void {
    const worker = new AbortController();
    this.workers.set(partition, worker);
    this.around.logger.info({ partition }, 'Transforming a partition');
    const working = this.around.health
      .repeat(`The transform of partition ${partition}`, worker.signal, (activity) =>
        this.work(partition, activity, worker.signal),
      )
      .finally(() => this.unfinished.delete(working));
    this.unfinished.add(working);
  }

  private dismiss(partition: number): void {
    this.workers.get(partition)!.abort();
    this.workers.delete(partition);
  }

  /** Starts from fresh descriptions, so a moved leader and a recreated raw topic are failures like any other. */
  private async work(partition: number, activity: Activity, stop: AbortSignal): Promise<void> {
    const { cluster, topics, control, enriched, passOn, logger, closed } = this.around;
    const [raw, json, quality] = await Promise.all([
      topics.get('raw', 0),
      topics.get('json', 0),
      topics.get('quality', 0),
    ]);
    const { epoch, recreated, stored } = await enriched.state();
    if (recreated || epoch !== json.epoch || !raw.partitions.includes(partition)) return pause(ROUND_MS, stop);
    const route = { groupId: groupIdOf(topics.names), partition, raw, json, quality };
    await Session.during(cluster, closed, (session) =>
      new PartitionTransform(route, { session, control, passOn, activity, logger }).run(this.open, stored, stop),
    );
  }
}
