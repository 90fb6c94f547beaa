import { createHash } from 'node:crypto';
import type { RawEntry, RawHeader } from '../../src/log/raw-record.js';

export type Envelope = Pick<RawEntry, 'key' | 'headers'>;

/** Receivers send about 100 bytes. Without a bound, one record could make an enriched record that Kafka refuses. */
export const MAX_ENVELOPE_BYTES = 16 * 1024;
/** What is kept of each part of an envelope that is too large. */
const PREFIX_BYTES = 256;
/** Counted for each header, so that empty ones are bounded too. */
const HEADER_OVERHEAD_BYTES = 8;
const HASH_HEADER = 'ContrailEnvelopeSha256';

/** The record itself if its key and headers are within the bound; else prefixes of them, and a hash of the whole. */
export function boundedEnvelope(record: Envelope): Envelope {
  let sizeBytes = record.key?.length ?? 0;
  for (const header of record.headers) sizeBytes += headerBytes(header);
  if (sizeBytes <= MAX_ENVELOPE_BYTES) return record;

  const hashHeader = { key: HASH_HEADER, value: Buffer.from(sha256(record)) };
  const headers: RawHeader[] = [];
  let roomBytes = MAX_ENVELOPE_BYTES - PREFIX_BYTES - headerBytes(hashHeader);
  for (const { key, value } of record.headers) {
    const header = { key: Buffer.from(key).toString('utf8', 0, PREFIX_BYTES), value: prefix(value) };
    roomBytes -= headerBytes(header);
    if (roomBytes < 0) break;
    headers.push(header);
  }
  return { key: prefix(record.key), headers: [...headers, hashHeader] };
}

function headerBytes({ key, value }: RawHeader): number {
  return HEADER_OVERHEAD_BYTES + key.length + (value?.length ?? 0);
}

function prefix(bytes: Buffer | null): Buffer | null {
  return bytes && bytes.subarray(0, PREFIX_BYTES);
}

/** Over the key, then each header's name and value, each after its length and a colon; -1 for null. */
function sha256({ key, headers }: Envelope): string {
  const hash = createHash('sha256');
  for (const part of [key, ...headers.flatMap((header) => [Buffer.from(header.key), header.value])]) {
    hash.update(`${part?.length ?? -1}:`).update(part ?? '');
  }
  return hash.digest('hex');
}
