import { compareText } from '../../model/message.js';
import type { Control } from '../log.js';
import { KafkaError } from './client/kafka-error.js';
import type { Session } from './client/session.js';
import type { Topics } from './topics.js';
import { BatchBuilder } from './wire/batch-builder.js';
import { decodeRecords } from './wire/decode-records.js';

/** All keys share one partition, which puts all writes in one order. */
const PARTITION = 0;

/** A compacted topic as a map. Each read first fetches what has been written since the one before. */
export class ControlTopic implements Control {
  /** By the first segment of the key, so that `list` does not scan other kinds of key. Each is in insertion order. */
  private readonly namespaces = new Map<string, Map<string, string>>();
  private epoch: string | null = null;
  private offset = 0;
  private leaderEpoch: number | null = null;
  private running: Promise<unknown> = Promise.resolve();
  private waiting: Promise<void> | null = null;

  constructor(
    private readonly topics: Topics,
    private readonly session: Session,
  ) {}

  async get<Value>(key: string): Promise<Value | null> {
    await this.refresh();
    return JSON.parse(this.getNamespace(key).get(key) ?? 'null') as Value | null;
  }

  async list<Value>(prefix: string): Promise<[string, Value][]> {
    await this.refresh();
    const namespaces = prefix.includes('/') ? [this.getNamespace(prefix)] : [...this.namespaces.values()];
    const keys = namespaces.flatMap((values) => [...values.keys()].filter((key) => key.startsWith(prefix)));
    return keys.sort(compareText).map((key) => [key, JSON.parse(this.getNamespace(key).get(key)!) as Value]);
  }

  /** The keys under a one-segment `prefix`, except the newest `retainedCount`, as of the last read. */
  getOldestKeys(prefix: string, retainedCount: number): string[] {
    const values = this.getNamespace(prefix);
    return [...values.keys().take(Math.max(0, values.size - retainedCount))];
  }

  set(key: string, value: unknown): Promise<void> {
    return this.setAll([[key, value]]);
  }

  /** In order. A failure can leave the first few written. */
  async setAll(entries: readonly (readonly [key: string, value: unknown])[]): Promise<void> {
    const builder = new BatchBuilder();
    for (const [key, value] of entries) {
      builder.add(Date.now(), { key: Buffer.from(key), headers: [] }, value === null ? null : JSON.stringify(value));
    }
    for (const batch of builder.seal()) {
      await this.topics.use('control', (topic) => topic.produce(this.session, PARTITION, batch));
    }
  }

  private getNamespace(key: string): Map<string, string> {
    return this.namespaces.getOrInsertComputed(key.slice(0, key.indexOf('/') + 1), () => new Map());
  }

  /** A fetch that is under way may have missed a write, so reads share the one that starts after it. */
  private refresh(): Promise<void> {
    this.waiting ??= this.running.then(() => {
      this.waiting = null;
      const reading = this.readToEnd();
      this.running = reading.catch(() => {});
      return reading;
    });
    return this.waiting;
  }

  private readToEnd(): Promise<void> {
    return this.topics.use('control', async (topic) => {
      try {
        if (topic.epoch !== this.epoch) {
          this.namespaces.clear();
          this.offset = await topic.firstOffset(this.session, PARTITION);
          this.epoch = topic.epoch;
        }
        if (topic.leaderEpochs[PARTITION] !== this.leaderEpoch) {
          // Fails until a new leader's high watermark includes every acknowledged write.
          await topic.endOffset(this.session, PARTITION);
          this.leaderEpoch = topic.leaderEpochs[PARTITION];
        }
        for (let endOffset = Infinity; this.offset < endOffset;) {
          const [fetched] = await topic.fetch(this.session, [{ partition: PARTITION, offset: this.offset }]);
          endOffset = Math.min(endOffset, fetched.endOffset);
          for (const { records, nextOffset } of decodeRecords(fetched)) {
            for (const { key, value } of records) {
              const name = String(key);
              if (value) this.getNamespace(name).set(name, value.toString());
              else this.getNamespace(name).delete(name);
            }
            this.offset = nextOffset;
          }
        }
      } catch (error) {
        if (KafkaError.is(error, 'OFFSET_OUT_OF_RANGE')) this.epoch = null;
        throw error;
      }
    });
  }
}
