import type { DuckDBBlobValue, DuckDBConnection } from '@duckdb/node-api';
import { type RawEntry, type RawHeader, type RawRecord, SEQUENCE_HEADER, SOURCE_HEADER } from '../../log/raw-record.js';
import { floorTo, type Period } from '../../model/period.js';
import type { DuckDbReads } from '../duckdb/duckdb-reads.js';
import { TableAppender } from '../duckdb/table-appender.js';

/**
 * Headers are longer than their line, and from one record to the next differ at most in the last one's value. So the
 * rest of them, the envelope, is null where it is that of the record before.
 */
export const CREATE_RAW = `
  CREATE TABLE IF NOT EXISTS raw (
    raw_offset BIGINT, key BLOB, value BLOB, envelope VARCHAR, last_header_value BLOB,
    recorded_at BIGINT, appended_at BIGINT)`;

/** An envelope is written out as a commit starts and at each multiple of this offset, so a reader looks no further back. */
const BLOCK_RECORDS = 250;
/** Converting this many rows blocks the event loop for about 10 ms. */
const READ_RECORDS = 8 * BLOCK_RECORDS;

/** An entry with its place in the log, and in its origin if it has one. */
export interface RawRow {
  entry: RawEntry;
  offset: number;
  source: string | null;
  sequence: number;
}

export interface LogName {
  topic: string;
  epoch: string;
}

/** Header values are Latin-1, which gives back any bytes. The last one's is null. */
type Envelope = [source: string | null, sequenceLessOffset: number, headers: [key: string, value: string | null][]];

const appender = new TableAppender<{ row: RawRow; envelope: string | null; nowMs: number }>('raw', [
  { kind: 'number', of: ({ row }) => row.offset },
  { kind: 'bytes', of: ({ row }) => row.entry.key },
  { kind: 'bytes', of: ({ row }) => row.entry.value },
  { kind: 'text', of: ({ envelope }) => envelope },
  { kind: 'bytes', of: ({ row }) => row.entry.headers.at(-1)?.value ?? null },
  { kind: 'number', of: ({ row }) => row.entry.timestampMs },
  { kind: 'number', of: ({ nowMs }) => nowMs },
]);

export function insertRaw(connection: DuckDBConnection, rows: readonly RawRow[], nowMs: number): Promise<void> {
  const stored = rows.map((row, index) => {
    const isShared = index > 0 && row.offset % BLOCK_RECORDS !== 0 && shareEnvelope(row, rows[index - 1]);
    return { row, envelope: isShared ? null : JSON.stringify(envelopeOf(row)), nowMs };
  });
  return appender.append(connection, stored);
}

/** Rows as the records that Kafka would hold for them. */
export function toRecords(rows: readonly RawRow[], { topic, epoch }: LogName): RawRecord[] {
  const sourceHeaders = new Map<string, RawHeader>();
  return rows.map(({ entry: { key, value, headers, timestampMs }, offset, source, sequence }) => {
    if (source !== null) {
      if (!sourceHeaders.has(source)) sourceHeaders.set(source, { key: SOURCE_HEADER, value: Buffer.from(source) });
      headers = [
        ...headers,
        sourceHeaders.get(source)!,
        { key: SEQUENCE_HEADER, value: Buffer.from(String(sequence)) },
      ];
    }
    return { key, value, headers, timestampMs, topic, epoch, partition: 0, offset };
  });
}

/** In batches of up to `READ_RECORDS`. */
export async function* readRaw(
  reads: DuckDbReads,
  name: LogName,
  firstOffset: number,
  endOffset: number,
): AsyncIterable<RawRecord[]> {
  for (let from = floorTo(firstOffset, BLOCK_RECORDS); from < endOffset; from += READ_RECORDS) {
    const values = await reads.values(
      `SELECT raw_offset, key, value, envelope, last_header_value, recorded_at
       FROM raw WHERE raw_offset >= ? AND raw_offset < ? ORDER BY raw_offset`,
      [from, Math.min(from + READ_RECORDS, endOffset)],
    );
    let [source, sequenceLessOffset, pairs]: Envelope = [null, 0, []];
    let shared: RawHeader[] = [];
    const rows = values.map(([place, key, value, envelope, lastValue, recordedAt]): RawRow => {
      if (envelope !== null) {
        [source, sequenceLessOffset, pairs] = JSON.parse(envelope as string) as Envelope;
        shared = pairs.map(([name, text]) => ({
          key: name,
          value: text === null ? null : Buffer.from(text, 'latin1'),
        }));
      }
      // After a hole, the record that held the envelope may be gone. Verification then reports the headers as altered.
      const headers =
        lastValue === null || shared.length === 0
          ? shared
          : shared.with(-1, { ...shared.at(-1)!, value: toBuffer(lastValue) });
      const entry = { key: toBuffer(key), value: toBuffer(value), headers, timestampMs: Number(recordedAt) };
      return { entry, offset: Number(place), source, sequence: Number(place) + sequenceLessOffset };
    });
    const wanted = rows.filter(({ offset }) => offset >= firstOffset);
    if (wanted.length > 0) yield toRecords(wanted, name);
  }
}

/** The least span of offsets that holds the records stamped in a period; null if there are none. */
export async function offsetsRecorded(
  reads: DuckDbReads,
  period: Period,
): Promise<[first: number, end: number] | null> {
  const [[first, last]] = await reads.values(
    'SELECT min(raw_offset), max(raw_offset) FROM raw WHERE recorded_at >= ? AND recorded_at < ?',
    [period.fromMs, period.toMs],
  );
  return first === null ? null : [Number(first), Number(last) + 1];
}

/** Deletes the records appended before an instant, short of `keptOffset`. Gives the new first offset, or 0. */
export async function expireRaw(connection: DuckDBConnection, beforeMs: number, keptOffset: number): Promise<number> {
  const result = await connection.runAndReadAll(`SELECT max(raw_offset) + 1 FROM raw WHERE appended_at < ${beforeMs}`);
  const endOffset = Number(result.getRows()[0][0]);
  const firstOffset = endOffset <= keptOffset ? endOffset : floorTo(keptOffset, BLOCK_RECORDS);
  await connection.run(`DELETE FROM raw WHERE raw_offset < ${firstOffset}`);
  return firstOffset;
}

function envelopeOf({ entry: { headers }, offset, source, sequence }: RawRow): Envelope {
  const textOf = (index: number): string | null =>
    index === headers.length - 1 ? null : (headers[index].value?.toString('latin1') ?? null);
  return [source, sequence - offset, headers.map(({ key }, index) => [key, textOf(index)])];
}

/** By identity, which is enough: senders reuse their headers. */
function shareEnvelope(a: RawRow, b: RawRow): boolean {
  const [ours, theirs] = [a.entry.headers, b.entry.headers];
  return (
    a.source === b.source &&
    a.sequence - a.offset === b.sequence - b.offset &&
    ours.length === theirs.length &&
    ours.every((header, at) => (at === ours.length - 1 ? header.key === theirs[at].key : header === theirs[at]))
  );
}

function toBuffer(blob: unknown): Buffer | null {
  return blob === null ? null : Buffer.from((blob as DuckDBBlobValue).bytes);
}
