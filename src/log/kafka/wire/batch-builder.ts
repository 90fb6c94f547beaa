import type { RawEntry, RawHeader } from '../../raw-record.js';
import * as format from './batch-format.js';
import { ByteWriter, varintLength } from './byte-writer.js';
import { crc32c } from './crc32c.js';

/** Half of what a broker takes by default. */
const MAX_BATCH_BYTES = 512 * 1024;

/** The producer of a batch, and how many records it has written to the partition before. */
export interface Authorship {
  /** Absent for a producer that is only idempotent. */
  transactionalId?: string;
  producerId: number;
  producerEpoch: number;
  sequence: number;
}

const ANONYMOUS: Authorship = { producerId: -1, producerEpoch: -1, sequence: -1 };

export interface SealedBatch {
  bytes: Buffer;
  recordCount: number;
}

interface OpenBatch {
  start: number;
  recordCount: number;
  baseTimestampMs: number;
  maxTimestampMs: number;
}

/** Encodes the records for one partition as they are added, into as many batches as their size needs. */
export class BatchBuilder {
  private readonly writer = new ByteWriter();
  private batches: OpenBatch[] = [];
  private readonly encodedHeaders = new ByteWriter();
  private headers: readonly RawHeader[] | null = null;
  private headerBytes = this.encodedHeaders.written;

  get sizeBytes(): number {
    return this.writer.position;
  }

  add(timestampMs: number, { key, headers }: Pick<RawEntry, 'key' | 'headers'>, value: Buffer | string | null): void {
    if (headers !== this.headers) this.encodeHeaders(headers);
    const keyLength = lengthOf(key);
    const valueLength = lengthOf(value);
    const contentBytes = fieldBytes(keyLength) + fieldBytes(valueLength) + this.headerBytes.length;
    const batch = this.batchWithRoom(contentBytes, timestampMs);
    const timestampDelta = timestampMs - batch.baseTimestampMs;
    const offsetDelta = batch.recordCount++;
    batch.maxTimestampMs = Math.max(batch.maxTimestampMs, timestampMs);

    const { writer } = this;
    writer.varint(1 + varintLength(timestampDelta) + varintLength(offsetDelta) + contentBytes);
    writer.int8(0).varint(timestampDelta).varint(offsetDelta);
    writeField(writer, key, keyLength);
    writeField(writer, value, valueLength);
    writer.bytes(this.headerBytes);
  }

  /** Takes the batches out. They are views of a buffer that the next `add` writes over. */
  seal(author = ANONYMOUS): SealedBatch[] {
    const { writer, batches } = this;
    const { written } = writer;
    let { sequence } = author;
    const sealed = batches.map(({ start, recordCount, baseTimestampMs, maxTimestampMs }, index) => {
      const bytes = written.subarray(start, batches[index + 1]?.start);
      writer.position = start;
      writer.int64(0).int32(bytes.length - format.LENGTH_END);
      writer.int32(-1).int8(format.MAGIC).int32(0); // leader epoch, format, checksum
      writer.int16(author.transactionalId ? format.TRANSACTIONAL_BIT : 0).int32(recordCount - 1);
      writer.int64(baseTimestampMs).int64(maxTimestampMs);
      writer.int64(author.producerId).int16(author.producerEpoch);
      writer.int32(sequence % 2 ** 31).int32(recordCount);
      bytes.writeInt32BE(crc32c(bytes.subarray(format.CHECKSUM_END)), format.CHECKSUM_END - 4);
      if (author !== ANONYMOUS) sequence += recordCount;
      return { bytes, recordCount };
    });
    writer.position = 0;
    this.batches = [];
    return sealed;
  }

  private batchWithRoom(contentBytes: number, timestampMs: number): OpenBatch {
    const last = this.batches.at(-1);
    const start = this.writer.position;
    if (last && start - last.start + contentBytes <= MAX_BATCH_BYTES) return last;
    const batch = { start, recordCount: 0, baseTimestampMs: timestampMs, maxTimestampMs: timestampMs };
    this.batches.push(batch);
    this.writer.bytes(new Uint8Array(format.HEADER_END));
    return batch;
  }

  private encodeHeaders(headers: readonly RawHeader[]): void {
    const writer = this.encodedHeaders;
    writer.position = 0;
    writer.varint(headers.length);
    for (const { key, value } of headers) {
      writeField(writer, key, lengthOf(key));
      writeField(writer, value, lengthOf(value));
    }
    this.headers = headers;
    this.headerBytes = writer.written;
  }
}

/** -1 stands for null. */
function lengthOf(field: Buffer | string | null): number {
  return typeof field === 'string' ? Buffer.byteLength(field) : (field?.length ?? -1);
}

function fieldBytes(length: number): number {
  return varintLength(length) + Math.max(length, 0);
}

function writeField(writer: ByteWriter, field: Buffer | string | null, length: number): void {
  writer.varint(length);
  if (typeof field === 'string') writer.text(field, length);
  else if (field) writer.bytes(field);
}
