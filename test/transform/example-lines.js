import { rawEntry, textHeader } from '../../ingest/raw-entry.js';
import { openTransformer } from '../../ingest/transform/open-transformer.js';
import { checksIn } from '../../src/model/check.js';

export const NOON_MS = Date.parse('2024-05-01T12:00:00Z');

/** A date and a time of day as SBS writes them. */
export const stamp = (wallMs) => new Date(wallMs).toISOString().slice(0, -1).replaceAll('-', '/').replace('T', ',');

const VALUES = 'callsign altitude speed track latitude longitude rate squawk alert emergency spi ground'.split(' ');

/** An SBS line with the given fields, stamped `wallMs` unless `generated` or `logged` is given as text. */
export function line({ kind = 'MSG', type = 3, address = '4CA2D6', wallMs = NOON_MS, ...fields } = {}) {
  const { generated = stamp(wallMs), logged = generated } = fields;
  return [kind, type, 1, 1, address, 1, generated, logged, ...VALUES.map((name) => fields[name] ?? '')].join(',');
}

/** `headers` is an object, or pairs where names repeat. */
export function record(value, { headers = { ClientID: 'roof' }, atMs = NOON_MS, offset = 0 } = {}) {
  const pairs = Array.isArray(headers) ? headers : Object.entries(headers);
  const rawHeaders = pairs.map(([key, text]) => (text === null ? { key, value: null } : textHeader(key, text)));
  const entry = rawEntry(value ?? '', rawHeaders, atMs);
  return {
    ...entry,
    value: value === null ? null : entry.value,
    topic: 'adsb-raw',
    epoch: 'epoch',
    partition: 0,
    offset,
  };
}

export function transformAll(records) {
  const transformer = openTransformer(null);
  return records.map((each) => transformer.apply(each));
}

export const transform = (value, options) => transformAll([record(value, options)])[0];

/** One aircraft's lines, a second apart. */
export const transformRun = (fieldSets) =>
  transformAll(fieldSets.map((fields, index) => record(line({ wallMs: NOON_MS + index * 1000, ...fields }))));

export const failed = (message) => checksIn(message.failedChecks);
