import type { DuckDBConnection } from '@duckdb/node-api';
import type { OpenTransformer, Transformer } from '../../log/log.js';
import type { RawRecord } from '../../log/raw-record.js';
import type { Message } from '../../model/message.js';
import { forEachSlice } from '../../util/event-loop.js';
import { readControl, writeControl } from './control-table.js';

const MEMORY_KEY = 'transform/memory';
/** Saving can write megabytes, and a restart after a crash replays up to this many records, in under a second. */
const SAVE_EVERY_RECORDS = 100_000;
/** A few milliseconds of the transform. */
const SLICE_RECORDS = 200;

interface SavedMemory {
  /** The memory is that of the records before this one. */
  offset: number;
  memory: string;
}

/** A transformer whose memory stays in step with what is committed. It is used inside the log's transactions. */
export class EmbeddedTransform {
  private transformer: Transformer | null = null;
  private savedOffset = 0;

  constructor(
    private readonly open: OpenTransformer,
    private readonly readRaw: (firstOffset: number, endOffset: number) => AsyncIterable<RawRecord[]>,
  ) {}

  /** `records` are not empty, and follow the last one that was transformed and committed. */
  async apply(connection: DuckDBConnection, records: readonly RawRecord[], processedAtMs: number): Promise<Message[]> {
    const transformer = await this.at(connection, records[0].offset);
    const messages: Message[] = [];
    await forEachSlice(records, SLICE_RECORDS, (slice) => {
      for (const record of slice) messages.push(Object.assign(transformer.apply(record), { processedAtMs }));
    });
    const endOffset = records[0].offset + records.length;
    if (endOffset - this.savedOffset >= SAVE_EVERY_RECORDS) await this.save(connection, endOffset);
    return messages;
  }

  /** After this, no record before `offset` is needed again. */
  async save(connection: DuckDBConnection, offset: number): Promise<void> {
    const transformer = await this.at(connection, offset);
    if (offset === this.savedOffset) return;
    const saved: SavedMemory = { offset, memory: transformer.save() };
    await writeControl(connection, new Map([[MEMORY_KEY, saved]]));
    this.savedOffset = offset;
  }

  /** For a transaction that failed: the memory holds records that were never stored. */
  forget(): void {
    this.transformer = null;
  }

  private async at(connection: DuckDBConnection, offset: number): Promise<Transformer> {
    if (this.transformer) return this.transformer;
    const saved = (await readControl<SavedMemory>(connection, [MEMORY_KEY])).get(MEMORY_KEY);
    const transformer = this.open(saved?.memory ?? null);
    this.savedOffset = saved?.offset ?? 0;
    for await (const records of this.readRaw(this.savedOffset, offset)) {
      await forEachSlice(records, SLICE_RECORDS, (slice) => slice.forEach((record) => transformer.apply(record)));
    }
    return (this.transformer = transformer);
  }
}
