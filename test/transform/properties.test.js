import * as fc from 'fast-check';
import { openTransformer } from '../../ingest/transform/open-transformer.js';
import { rerun } from '../../ingest/transform/rerun.js';
import { GENERATION_SIZE } from '../../ingest/transform/generations.js';
import { MESSAGE_FIELDS } from '../../src/model/message-fields.js';
import { DAY_MS } from '../../src/model/period.js';
import { line, NOON_MS, record, transformAll } from './example-lines.js';
import { oddRecords } from './odd-records.js';

const FULL = line({
  callsign: 'EIN12',
  altitude: 900,
  speed: 1.5,
  track: 2,
  latitude: 3,
  longitude: 4,
  rate: 5,
  squawk: 6,
  ground: 0,
});
const bytes = fc.uint8Array({ maxLength: 300 }).map((array) => Buffer.from(array));
const text = fc.oneof(
  fc.string({ unit: 'binary' }),
  fc.string({ unit: fc.constantFrom(...'0123456789-+.,:/H~ ') }),
  fc.double().map(String),
);
const mutated = fc.array(fc.tuple(fc.nat(21), text), { maxLength: 3 }).map((changes) => {
  const fields = FULL.split(',');
  for (const [field, value] of changes) fields[field] = value;
  return Buffer.from(fields.join(','));
});
const header = fc.record({
  key: fc.oneof(text, fc.constantFrom('ClientID', 'ReceiverLat', 'ReceiverLon', 'ClientTimezone', 'ContrailTime')),
  value: fc.option(
    fc.oneof(
      bytes,
      text.map((value) => Buffer.from(value)),
    ),
  ),
});

const HOLDS = {
  string: (value) => typeof value === 'string' && value.isWellFormed(),
  long: (value) => Number.isSafeInteger(value) && !Object.is(value, -0),
  double: (value) => Number.isFinite(value) && !Object.is(value, -0),
  boolean: (value) => typeof value === 'boolean',
};

test('any bytes give one message that the stores can hold, with the bytes in it', async () => {
  const transformer = openTransformer(null);
  await fc.assert(
    fc.property(fc.option(fc.oneof(bytes, mutated, mutated)), fc.array(header, { maxLength: 5 }), (value, headers) => {
      const message = transformer.apply({ ...record(''), value, headers });
      const misfits = Object.keys(MESSAGE_FIELDS).filter(
        (field) => message[field] !== null && !HOLDS[MESSAGE_FIELDS[field].type](message[field]),
      );
      expect(misfits).toEqual([]);
      expect(message.rawBase64 ?? (value && Buffer.from(message.raw).toString('base64'))).toBe(
        value && value.toString('base64'),
      );
      expect(message.address !== null).toBe(message.status === 'ACCEPTED');
      expect(message.failedChecks & ~message.appliedChecks).toBe(0);
      expect(message.timeMs).toBeLessThan(NOON_MS + 2 * DAY_MS);
    }),
    { seed: 3, numRuns: 1500 },
  );
});

test('saving and restoring the memory after any record changes nothing', () => {
  const records = oddRecords(4, 1500);
  let saved = null;
  const restored = records.map((each) => {
    const transformer = openTransformer(saved);
    const message = transformer.apply(each);
    saved = transformer.save();
    return message;
  });
  expect(restored).toEqual(transformAll(records));
});

test('each record, run again alone with what it recalled, gives the same message', () => {
  const records = oddRecords(5, 1500);
  const messages = transformAll(records);
  expect(records.map((each, index) => rerun(each, messages[index].recalled))).toEqual(messages);
  const notes = messages.map((message) => message.recalled).join();
  for (const note of ['zone=', 'altitude=fits', 'altitude=jumps', 'position=fits', 'position=jumps'])
    expect(notes).toContain(note);
});

test('a flood of addresses and receiver ids is forgotten, the same way after a restore, and a stream that goes on is not', () => {
  const steady = record(line({ latitude: 50, longitude: 8 }));
  const flood = (transformers, first, count) => {
    for (let index = first; index < first + count; index++) {
      const stranger = record(line({ address: (index + 1).toString(16), generated: '2024/05/01,12:00:00' }), {
        headers: { ClientID: `id-${index}` },
      });
      for (const transformer of transformers) transformer.apply(index % 5000 === 0 ? steady : stranger);
    }
  };
  const original = openTransformer(null);
  flood([original], 0, 1.5 * GENERATION_SIZE);
  const restored = openTransformer(original.save());
  flood([original, restored], 1.5 * GENERATION_SIZE, GENERATION_SIZE);

  expect(restored.save() === original.save()).toBe(true);
  const { streams, zones } = JSON.parse(original.save());
  for (const generations of [streams, zones])
    expect(generations.flat().length).toBeLessThanOrEqual(2 * GENERATION_SIZE);
  expect(original.apply(steady).confirmed).toBe(true);
});
