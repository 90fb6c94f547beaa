import { createHash } from 'node:crypto';
import type { RawHeader } from '../../src/log/raw-record.js';
import type { Point } from '../../src/model/geometry.js';
import { RECEIVER_HEADERS, SETTLED_TIME_HEADER, SPREAD_TIME_HEADER } from '../header-names.js';
import { zoneOffsetMs } from '../time/zone-offset.js';

/** What a record's sender says of itself. */
export interface Declared {
  receiverId: string;
  location: Point | null;
  zoneOffsetMs: number | null;
  /** NaN unless an import has settled the time. */
  settledMs: number;
  spread: boolean;
  /** The headers as `Message.headers` holds them. */
  json: string;
}

interface ReadHeader extends RawHeader {
  /** The id or the number that the value stands for, under the names that we know. */
  meaning: string | number | null;
  json: string;
}

/** Ids are keys in every table and in memory. A longer one is known by its start and a hash. */
export const MAX_RECEIVER_ID_BYTES = 128;
const DECIMAL = /^\s*[+-]?\d{1,3}([.,]\d*)?\s*$/;

/** The last header at each of the first places. Records come in runs from one sender, so most are read only once. */
const lastRead: (ReadHeader | undefined)[] = Array.from({ length: 8 });

/** Of duplicate names the last counts. */
export function readHeaders(headers: readonly RawHeader[]): Declared {
  const declared: Declared = {
    receiverId: 'unknown',
    location: null,
    zoneOffsetMs: null,
    settledMs: NaN,
    spread: false,
    json: '',
  };
  let latitude = NaN;
  let longitude = NaN;
  let pairs = '';
  for (let place = 0; place < headers.length; place++) {
    const { key, meaning, json } = readOnce(headers[place], place);
    pairs = place === 0 ? json : `${pairs},${json}`;
    if (typeof meaning === 'string') declared.receiverId = meaning;
    else if (key === RECEIVER_HEADERS.latitude) latitude = meaning ?? NaN;
    else if (key === RECEIVER_HEADERS.longitude) longitude = meaning ?? NaN;
    else if (key === RECEIVER_HEADERS.timezone) declared.zoneOffsetMs = meaning;
    else if (meaning !== null) {
      declared.settledMs = meaning;
      declared.spread = key === SPREAD_TIME_HEADER;
    }
  }
  declared.json = `[${pairs}]`;
  // The script that receivers copy has 0.0 for both until it is edited.
  if (Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180 && (latitude !== 0 || longitude !== 0)) {
    declared.location = { latitude, longitude };
  }
  return declared;
}

function readOnce({ key, value }: RawHeader, place: number): ReadHeader {
  const last = lastRead[place];
  if (last?.key === key && sameBytes(last.value, value)) return last;
  const text = value && value.toString();
  const read = { key, value, meaning: meaningOf(key, text ?? ''), json: JSON.stringify([key, text]) };
  if (place < lastRead.length) lastRead[place] = read;
  return read;
}

function meaningOf(key: string, text: string): string | number | null {
  switch (key) {
    case RECEIVER_HEADERS.id:
      return boundedId(text) || 'unknown';
    case RECEIVER_HEADERS.latitude:
    case RECEIVER_HEADERS.longitude:
      return DECIMAL.test(text) ? Number(text.replace(',', '.')) + 0 : null;
    case RECEIVER_HEADERS.timezone:
      return zoneOffsetMs(text);
    case SETTLED_TIME_HEADER:
    case SPREAD_TIME_HEADER:
      return Math.floor(Number(text));
    default:
      return null;
  }
}

function boundedId(id: string): string {
  if (Buffer.byteLength(id) <= MAX_RECEIVER_ID_BYTES) return id;
  const start = Buffer.from(id).toString('utf8', 0, MAX_RECEIVER_ID_BYTES / 2);
  return `${start}…${createHash('sha256').update(id).digest('hex').slice(0, 16)}`;
}

/** For values this short, a loop is several times quicker than a call into `Buffer.equals`. */
function sameBytes(a: Buffer | null, b: Buffer | null): boolean {
  if (a === b) return true;
  if (a === null || b === null || a.length !== b.length) return false;
  for (let at = a.length - 1; at >= 0; at--) if (a[at] !== b[at]) return false;
  return true;
}
