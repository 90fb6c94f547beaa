import type { Logger } from 'pino';
import { HOUR_MS } from '../../model/period.js';
import type { Extent } from '../log.js';
import { KafkaError } from './client/kafka-error.js';
import type { Session } from './client/session.js';
import { decodeRetention, diagnoseTopic, type TopicRole } from './topic-settings.js';
import type { Topics } from './topics.js';

/** Logs what puts the records of existing topics at risk. It changes no topic: their settings are the operator's. */
export class TopicMonitor {
  private readonly loggedWarnings = new Set<string>();

  constructor(
    private readonly topics: Topics,
    private readonly session: Session,
    private readonly getExtent: () => Promise<Extent>,
    private readonly logger: Logger,
  ) {}

  async checkTopics(): Promise<void> {
    for (const [role, name] of Object.entries(this.topics.names) as [TopicRole, string][]) {
      const configs = await this.session.describeTopicConfigs(name).catch((error: unknown) => {
        if (!KafkaError.is(error, 'TOPIC_AUTHORIZATION_FAILED')) throw error;
        this.warnOnce(`The settings of topic ${name} cannot be checked. Grant DescribeConfigs on it.`);
        return {} as Record<string, string>;
      });
      const { brokers, replicationFactor } = await this.session.metadata(name);
      const topic = { configs, replicationFactor, brokerCount: brokers.length };
      for (const finding of diagnoseTopic(role, topic, this.topics.settings)) this.warnOnce(`Topic ${name} ${finding}`);
      if (role === 'raw') await this.checkUntransformedAge(decodeRetention(configs['retention.ms']));
    }
  }

  /** Logs an error on every check from half of `retentionMs` on, which leaves the other half to act. */
  private async checkUntransformedAge(retentionMs: number): Promise<void> {
    if (retentionMs === Infinity) return;
    const { topic, partitions } = await this.getExtent();
    for (const { partition, firstOffset, transformedOffset } of partitions) {
      const recentOffset = await this.topics.use('raw', (raw) =>
        raw.offsetAt(this.session, partition, Date.now() - retentionMs / 2),
      );
      const recordCount = recentOffset - Math.max(firstOffset, transformedOffset);
      if (recordCount <= 0) continue;
      this.logger.error(
        { topic, partition, recordCount, retentionHours: retentionMs / HOUR_MS },
        "Raw records will expire before they are transformed. Resume the transform, or raise the topic's retention.ms",
      );
    }
  }

  private warnOnce(warning: string): void {
    if (!this.loggedWarnings.has(warning)) this.logger.warn(warning);
    this.loggedWarnings.add(warning);
  }
}
