import { decodeEnriched } from '../enriched-record.js';
import type { Control } from '../log.js';
import type { Session } from './client/session.js';
import { readLast } from './read-range.js';
import type { Topics } from './topics.js';

/** A place in the raw topic: the next offset of each partition. */
export interface RawPosition {
  epoch: string;
  offsets: readonly number[];
}

export interface EnrichedState {
  epoch: string;
  /** Whether this is another topic than the one that the store has been reading. The transform holds meanwhile. */
  recreated: boolean;
  /** Where the transform starts writing to this topic, if not where it left off in the one before. */
  stored?: RawPosition;
}

const ACCEPTED_KEY = 'enriched/accepted';

/** What Druid's supervisors need to know of the topic that they read. They go by offsets, and would miss its recreation. */
export class EnrichedTopic {
  constructor(
    private readonly topics: Topics,
    private readonly control: Control,
    private readonly session: Session,
  ) {}

  /** The first topic seen is accepted unasked, unless it holds another program's records. */
  async state(): Promise<EnrichedState> {
    const accepted = await this.control.get<Omit<EnrichedState, 'recreated'>>(ACCEPTED_KEY);
    if (!accepted) return this.accept();
    let { epoch } = await this.topics.get('json');
    if (epoch !== accepted.epoch) ({ epoch } = await this.topics.get('json', 0));
    return epoch === accepted.epoch ? { ...accepted, recreated: false } : { epoch, recreated: true };
  }

  /** Lets the transform write to the present topic; from `stored` on, so that what the store never read is not lost. */
  async accept(stored?: RawPosition): Promise<EnrichedState> {
    await this.topics.get('json', 0);
    const epoch = await this.topics.use('json', async (topic) => {
      for (const partition of topic.partitions) {
        const last = await readLast(this.session, topic, partition);
        if (last) decodeEnriched(String(last.value), last.timestampMs);
      }
      return topic.epoch;
    });
    await this.control.set(ACCEPTED_KEY, { epoch, stored });
    return { epoch, stored, recreated: false };
  }
}
