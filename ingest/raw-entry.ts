import type { RawEntry, RawHeader } from '../src/log/raw-record.js';
import type { Point } from '../src/model/geometry.js';
import { RECEIVER_HEADERS } from './header-names.js';
import { FIELD } from './sbs/sbs-line.js';

export interface ReceiverIdentity {
  id: string;
  location?: Point | null;
  timezone?: string | null;
}

const COMMA = 0x2c;
/** Longer than any spelling of an address. */
const MAX_KEY_BYTES = 16;

/** Make these once for a receiver, and share them between its entries. */
export function receiverHeaders({ id, location, timezone }: ReceiverIdentity): RawHeader[] {
  const headers = [textHeader(RECEIVER_HEADERS.id, id)];
  if (timezone) headers.push(textHeader(RECEIVER_HEADERS.timezone, timezone));
  if (location) {
    headers.push(textHeader(RECEIVER_HEADERS.latitude, String(location.latitude)));
    headers.push(textHeader(RECEIVER_HEADERS.longitude, String(location.longitude)));
  }
  return headers;
}

export function textHeader(key: string, text: string): RawHeader {
  return { key, value: Buffer.from(text) };
}

/** A line as a receiver's script sends it: keyed by its fifth field, so that an aircraft stays in one partition. */
export function rawEntry(line: Buffer | string, headers: readonly RawHeader[], timestampMs: number): RawEntry {
  const value = typeof line === 'string' ? Buffer.from(line) : line;
  let start = 0;
  for (let field = 0; field < FIELD.address && start < value.length; start++) if (value[start] === COMMA) field++;
  let end = start;
  while (end < value.length && end - start < MAX_KEY_BYTES && value[end] !== COMMA) end++;
  return { key: value.subarray(start, end), value, headers, timestampMs };
}
