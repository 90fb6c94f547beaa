import { patiently } from '../client/patiently.js';
import type { Session } from '../client/session.js';
import type { Topic } from '../client/topic.js';
import type { TopicNames } from '../topics.js';

/** How far the transform has come in a raw partition, and which enriched topic it was writing to. */
export interface Committed {
  offset: number;
  enrichedEpoch: string;
}

/** Named after the output: two pipelines may read one raw topic, but never write one enriched topic. */
export function groupIdOf(names: TopicNames): string {
  return `contrail-transform-${names.json}`;
}

/** Stored with each offset, since an offset means nothing in a recreated topic. */
export function epochsOf({ raw, json }: Record<'raw' | 'json', Topic>): string {
  return `${raw.epoch}+${json.epoch}`;
}

/** By partition; undefined where nothing is committed for this epoch of the raw topic. */
export async function committedOffsets(
  session: Session,
  groupId: string,
  raw: Topic,
): Promise<(Committed | undefined)[]> {
  const topics = [{ topic: raw.name, partitions: raw.partitions.map((partition) => ({ partition })) }];
  const { responses } = await patiently(async () => {
    const coordinator = await session.coordinator('group', groupId);
    return session.to(coordinator).call((broker) => broker.offsetFetch({ groupId, topics }));
  });
  const committed: (Committed | undefined)[] = [];
  for (const { partition, offset, metadata } of responses[0].partitions) {
    const [rawEpoch, enrichedEpoch] = (metadata ?? '').split('+');
    if (rawEpoch === raw.epoch) committed[partition] = { offset: Number(offset), enrichedEpoch };
  }
  return committed;
}
