import type { RawEntry, RawRecord } from '../../raw-record.js';
import * as format from './batch-format.js';
import { ByteReader } from './byte-reader.js';
import { crc32c } from './crc32c.js';
import { decompress, MAX_DECOMPRESSED_BYTES } from './decompress.js';
import { HeadersDecoder } from './headers-decoder.js';

/** One partition's part of a fetch. */
export interface RecordSet extends Pick<RawRecord, 'topic' | 'epoch' | 'partition'> {
  /** The offset that was asked for. The first batch may start before it. */
  offset: number;
  /** Whole batches, and perhaps the start of one more. */
  bytes: Buffer;
  abortedTransactions: readonly { producerId: number; firstOffset: number }[];
}

export interface Slice {
  records: RawRecord[];
  /** Beyond the last record where markers or aborted records follow it. */
  nextOffset: number;
}

/** Compression can put far more in a fetch than its size suggests, and few live objects keep garbage collection cheap. */
const SLICE_RECORDS = 500;

const PLACEHOLDER_VALUE = Buffer.from(
  `(unreadable record: its batch is invalid or exceeds ${MAX_DECOMPRESSED_BYTES} bytes after decompression)`,
);

/** The committed records of a set, decoded as they are consumed. */
export function* decodeRecords(set: RecordSet): Generator<Slice> {
  const { topic, epoch, partition } = set;
  const headersDecoder = new HeadersDecoder();
  const isAborted = abortFilter(set);
  let records: RawRecord[] = [];
  let nextOffset = set.offset;
  for (const batch of wholeBatches(set)) {
    if (!isAborted(batch) && !(batch.attributes & format.CONTROL_BIT)) {
      const { reader, placeholder } = openBody(batch);
      for (let left = batch.recordCount; left > 0; left--) {
        if (records.length === SLICE_RECORDS) {
          yield { records, nextOffset: records[SLICE_RECORDS - 1].offset + 1 };
          records = [];
        }
        if (placeholder) {
          const offset = batch.lastOffset - left + 1;
          if (offset >= set.offset) records.push({ topic, epoch, partition, offset, ...placeholder });
          continue;
        }
        reader.varint(); // length
        reader.skip(1); // attributes
        const createdMs = batch.baseTimestampMs + reader.varint();
        const timestampMs = batch.attributes & format.LOG_APPEND_TIME_BIT ? batch.maxTimestampMs : createdMs;
        const offset = batch.baseOffset + reader.varint();
        const key = reader.bytes(reader.varint());
        const value = reader.bytes(reader.varint());
        const headers = headersDecoder.decode(reader);
        if (offset >= set.offset) records.push({ topic, epoch, partition, offset, timestampMs, key, value, headers });
      }
    }
    nextOffset = Math.max(nextOffset, batch.lastOffset + 1);
  }
  if (nextOffset > set.offset) yield { records, nextOffset };
}

type Batch = ReturnType<typeof readBatch>;

/**
 * The checksum has matched, so a body that cannot be decompressed never will be. Each of its records is replaced by a
 * `placeholder`, which the transform rejects like any line that is not SBS, so the partition goes on and counts reconcile.
 */
function openBody(batch: Batch): { reader: ByteReader; placeholder: RawEntry | null } {
  try {
    return { reader: new ByteReader(decompress(batch.attributes & format.CODEC_BITS, batch.body)), placeholder: null };
  } catch {
    const placeholder = { key: null, value: PLACEHOLDER_VALUE, headers: [], timestampMs: batch.maxTimestampMs };
    return { reader: new ByteReader(batch.body), placeholder };
  }
}

function* wholeBatches(set: RecordSet): Generator<Batch> {
  for (let start = 0; start + format.LENGTH_END <= set.bytes.length;) {
    const end = start + format.LENGTH_END + set.bytes.readInt32BE(start + format.LENGTH_END - 4);
    if (end > set.bytes.length) return;
    yield readBatch(set.bytes.subarray(start, end), set);
    start = end;
  }
}

function readBatch(bytes: Buffer, { topic, partition }: RecordSet) {
  const reader = new ByteReader(bytes);
  const baseOffset = reader.int64();
  reader.skip(8); // length, leader epoch
  if (reader.int8() !== format.MAGIC || reader.int32() !== crc32c(bytes.subarray(format.CHECKSUM_END))) {
    throw new Error(`The batch at offset ${baseOffset} of ${topic}/${partition} is corrupt, or older than Kafka 0.11`);
  }
  const attributes = reader.int16();
  const lastOffset = baseOffset + reader.int32();
  const baseTimestampMs = reader.int64();
  const maxTimestampMs = reader.int64();
  const producerId = reader.int64();
  reader.skip(6); // producer epoch, base sequence
  const recordCount = reader.int32();
  const body = bytes.subarray(format.HEADER_END);
  return { baseOffset, lastOffset, attributes, baseTimestampMs, maxTimestampMs, producerId, recordCount, body };
}

/** To be asked of each batch in order. Transactions interleave, so it follows each producer to its own marker. */
function abortFilter(set: RecordSet): (batch: Batch) => boolean {
  const ahead = set.abortedTransactions.toSorted((a, b) => b.firstOffset - a.firstOffset);
  const aborting = new Set<number>();
  return ({ lastOffset, attributes, producerId }) => {
    while (ahead.length > 0 && ahead.at(-1)!.firstOffset <= lastOffset) aborting.add(ahead.pop()!.producerId);
    if (attributes & format.CONTROL_BIT) aborting.delete(producerId);
    return (attributes & format.TRANSACTIONAL_BIT) !== 0 && aborting.has(producerId);
  };
}
