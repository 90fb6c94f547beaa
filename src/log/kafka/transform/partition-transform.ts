import type { Logger } from 'pino';
import { MINUTE_MS } from '../../../model/period.js';
import { encodeEnriched } from '../../enriched-record.js';
import { type Loss, LOSS_PREFIX, type OpenTransformer, PAUSED_KEY, type Transformer } from '../../log.js';
import { pause } from '../../pause.js';
import type { RawRecord } from '../../raw-record.js';
import { KafkaError } from '../client/kafka-error.js';
import type { Session } from '../client/session.js';
import type { Fetched } from '../client/topic.js';
import type { ControlTopic } from '../control-topic.js';
import type { RawPosition } from '../enriched-topic.js';
import type { Activity } from '../health.js';
import { readRange } from '../read-range.js';
import { decodeRecords } from '../wire/decode-records.js';
import { epochsOf } from './committed-offsets.js';
import { encodeVerdict } from './encode-verdict.js';
import { NONE_WRITTEN, resumeOffset, writtenOffset } from './resumption.js';
import { SavedMemory } from './saved-memory.js';
import { type Output, type Route, TransactionalWriter } from './transactional-writer.js';

const LONG_POLL_MS = 500;
/** A transaction costs as much as a few hundred lines, so lines gather for this long unless there is a backlog. */
const COMMIT_INTERVAL_MS = 50;
/** Results are sent on in pieces of about this size, so that the memory in use stays small. */
const FLUSH_BYTES = 256 * 1024;
/** A compressed fetch can hold far more than fits in a transaction's timeout. */
const MAX_TRANSACTION_RECORDS = 20_000;

/** A restart replays about this many records at most, in a few seconds; twice as many if no memory is saved. */
const SAVE_EVERY_RECORDS = 500_000;
/** Keeps the saved offset well inside the raw topic's retention. */
const SAVE_EVERY_MS = MINUTE_MS;

/** The key and headers that a record's results carry: its own, within a bound. */
export type PassOn = (record: RawRecord) => Pick<RawRecord, 'key' | 'headers'>;

export interface Workplace {
  passOn: PassOn;
  session: Session;
  control: ControlTopic;
  activity: Activity;
  logger: Logger;
}

/** Transforms one raw partition until the first failure. What comes after that is a new instance, as after a crash. */
export class PartitionTransform {
  private readonly savedMemory: SavedMemory;
  private writer!: TransactionalWriter;
  private transformer!: Transformer;
  private offset = 0;
  private written = NONE_WRITTEN;
  private saved = { offset: 0, atMs: performance.now() };

  constructor(
    private readonly route: Route,
    private readonly at: Workplace,
  ) {
    this.savedMemory = new SavedMemory(at.control, epochsOf(route), route.partition);
  }

  /** When `stop` aborts, it commits the step that it is in and saves its memory. */
  async run(open: OpenTransformer, stored: RawPosition | undefined, stop: AbortSignal): Promise<void> {
    this.writer = await TransactionalWriter.open(this.at.session, this.route);
    await this.writer.commitLeftovers();
    this.offset = await resumeOffset(this.at.session, this.route, this.savedMemory, stored);
    await this.restore(open);
    while (!stop.aborted) {
      await this.step(stop);
      this.at.activity.progressed();
      const { offset, atMs } = this.saved;
      if (this.offset - offset >= SAVE_EVERY_RECORDS || performance.now() - atMs >= SAVE_EVERY_MS) await this.save();
    }
    await this.save();
  }

  /** Replays the records since the saved memory, and writes those of their results that an output lacks. */
  private async restore(open: OpenTransformer): Promise<void> {
    const { session, activity } = this.at;
    const { offset, route, writer } = this;
    const memory = await this.savedMemory.load(offset);
    this.saved.offset = memory?.offset ?? Math.max(0, offset - 2 * SAVE_EVERY_RECORDS);
    this.transformer = open(memory?.text ?? null);
    // A replay without a memory, or with a hole, may give other results than the first run did.
    const isExact = memory && (await route.raw.firstOffset(session, route.partition)) <= memory.offset;
    const writtenTo = async (output: Output): Promise<number> =>
      Math.max(await writtenOffset(session, route, output, offset), isExact ? memory.offset : offset);
    this.written = { json: await writtenTo('json'), quality: await writtenTo('quality') };

    const replayed = { partition: route.partition, firstOffset: this.saved.offset, endOffset: offset };
    for await (const records of readRange(session, route.raw, replayed)) {
      this.transform(records);
      if (writer.json.sizeBytes + writer.quality.sizeBytes > 0) await writer.commit(offset);
      activity.progressed();
    }
    if (!memory) await this.savedMemory.save({ offset, text: this.transformer.save() });
  }

  private async step(stop: AbortSignal): Promise<void> {
    const fetched = await this.fetch();
    if (!fetched?.bytes.length) return;
    const startMs = performance.now();
    // Asked after the fetch, so that no record appended after a pause is transformed.
    if (await this.at.control.get(PAUSED_KEY)) return pause(LONG_POLL_MS, stop);

    let offset = this.offset;
    for (const { records, nextOffset } of decodeRecords(fetched)) {
      this.transform(records);
      offset = nextOffset;
      if (offset - this.offset >= MAX_TRANSACTION_RECORDS) await this.commit(offset);
      else if (this.writer.json.sizeBytes >= FLUSH_BYTES) await this.writer.flush();
    }
    await this.commit(offset);
    if (offset >= fetched.endOffset) await pause(startMs + COMMIT_INTERVAL_MS - performance.now(), stop);
  }

  private transform(records: readonly RawRecord[]): void {
    const { json, quality } = this.writer;
    const nowMs = Date.now();
    for (const record of records) {
      const message = this.transformer.apply(record);
      const envelope = this.at.passOn(record);
      if (record.offset >= this.written.json) json.add(nowMs, envelope, encodeEnriched(message));
      if (record.offset >= this.written.quality && message.failedChecks !== 0)
        quality.add(nowMs, envelope, encodeVerdict(message));
    }
  }

  private async commit(offset: number): Promise<void> {
    if (offset === this.offset) return;
    await this.writer.commit(offset);
    this.offset = offset;
  }

  private async fetch(): Promise<Fetched | null> {
    const { raw, partition } = this.route;
    try {
      return (await raw.fetch(this.at.session, [{ partition, offset: this.offset }], LONG_POLL_MS))[0];
    } catch (error) {
      if (!KafkaError.is(error, 'OFFSET_OUT_OF_RANGE')) throw error;
      await this.reportLoss();
      return null;
    }
  }

  /** Retention has overtaken us, or the broker has lost the end of its log. Either way the lines that remain go on. */
  private async reportLoss(): Promise<void> {
    const { session, control, logger } = this.at;
    const { raw, partition } = this.route;
    const firstOffset = await raw.firstOffset(session, partition);
    const resumedAt = Math.min(Math.max(this.offset, firstOffset), await raw.endOffset(session, partition));
    if (resumedAt === this.offset) return;
    const loss: Loss = {
      topic: raw.name,
      epoch: raw.epoch,
      partition,
      expected: this.offset,
      resumedAt,
      atMs: Date.now(),
    };
    logger.error(loss, 'Raw records are lost: Kafka no longer holds the offset that the transform had reached');
    await control.set(`${LOSS_PREFIX}${raw.epoch}/${partition}/${this.offset}`, loss);
    // Offsets that the broker has lost go to new lines.
    if (resumedAt < this.offset) this.written = NONE_WRITTEN;
    await this.commit(resumedAt);
  }

  /** No later process looks behind a saved memory, so the results up to it must be beyond doubt. */
  private async save(): Promise<void> {
    const { offset } = this;
    if (offset !== this.saved.offset) {
      await this.writer.commitLeftovers();
      // Fails if this writer is fenced, when its leftovers may have been aborted.
      await this.writer.commit(offset);
      await this.savedMemory.save({ offset, text: this.transformer.save() });
    }
    this.saved = { offset, atMs: performance.now() };
  }
}
