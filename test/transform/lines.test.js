import { createHash } from 'node:crypto';
import * as fc from 'fast-check';
import { LineSplitter } from '../../ingest/line-splitter.js';
import { checksIn } from '../../src/model/check.js';
import { failed, line, NOON_MS, record, stamp, transform } from './example-lines.js';

const POSITION = { altitude: 37000, latitude: 53.42, longitude: -6.27, ground: 0 };
const CLEAN = line(POSITION);

function split(...chunks) {
  const splitter = new LineSplitter();
  return [...chunks.flatMap((chunk) => splitter.push(Buffer.from(chunk))), ...splitter.end()].map(String);
}

test('a position line gives a message with its values, its place and its lineage', () => {
  const headers = { ClientID: 'roof', ReceiverLat: '52.42', ReceiverLon: '-6.27' };
  const message = transform(CLEAN, { headers, atMs: NOON_MS + 40, offset: 17 });
  expect(message).toMatchObject({
    status: 'ACCEPTED',
    address: '4CA2D6',
    transmissionType: 3,
    timeMs: NOON_MS,
    recordedAtMs: NOON_MS + 40,
    latitude: 53.42,
    longitude: -6.27,
    source: 'ADSB',
    altitudeFt: 37000,
    onGround: false,
    callsign: null,
    rangeKm: 111.195,
    bearingDeg: 0,
    h3: expect.stringMatching(/^85[0-9a-f]{6}fffffff$/),
    raw: CLEAN,
    rawBase64: null,
    offset: 17,
    failedChecks: 0,
  });
  expect(checksIn(message.appliedChecks)).toEqual(['SHAPE', 'TIME', 'ADDRESS', 'ALTITUDE', 'COORDINATES']);
  expect(String(record(CLEAN).key)).toBe('4CA2D6');
});

test.each([`${CLEAN}\r`, `\uFEFF${CLEAN}`, `${CLEAN},`])(
  'the record %j reads as the clean line and keeps its bytes',
  (raw) => {
    expect(transform(raw)).toEqual({ ...transform(CLEAN), raw });
  },
);

const ALL_VALUES = { ...POSITION, callsign: 'EIN12   ', speed: 412.5, track: 0, rate: '-64H', squawk: '0021', spi: -1 };
const toExponent = (value) => value.toExponential(7).replace(/e([+-])/, 'E$10');

describe.each([
  ['MSG', line(ALL_VALUES)],
  ['MLAT', `${line({ ...ALL_VALUES, kind: 'MLAT' })},5,,120`],
  ['STA', `STA,,1,1,4CA2D6,1,${stamp(NOON_MS)},${stamp(NOON_MS)},OK`],
])('a %s line gives the same message', (_kind, cleanLine) => {
  test.each([
    ['in lowercase', (text) => text.toLowerCase()],
    ['with a capitalized kind', (text) => text[0] + text.slice(1).toLowerCase()],
    ['with a space after each comma', (text) => text.replaceAll(',', ', ')],
    ['with padded fields', (text) => text.replaceAll(',', ' \t,\u00A0')],
  ])('%s', (_name, rewrite) => {
    const raw = rewrite(cleanLine);
    expect(transform(raw)).toEqual({ ...transform(cleanLine), raw, failedChecks: 0 });
  });
});

test('numbers in exponent notation give the same message', () => {
  const numbers = { ...POSITION, latitude: 27.499237, longitude: -0.00005, speed: 412.5, track: 0, rate: -64, spi: -1 };
  const raw = line(Object.fromEntries(Object.entries(numbers).map(([name, value]) => [name, toExponent(value)])));
  expect(raw).toContain(',2.7499237E+01,-5.0000000E-05,');
  expect(transform(raw)).toEqual({ ...transform(line(numbers)), raw, failedChecks: 0 });
});

test('a coordinate that is not a number is reported as such', () => {
  const { checkDetails } = transform(line({ ...POSITION, longitude: '\u22126.27' }));
  expect(JSON.parse(checkDetails)).toEqual({ COORDINATES: expect.stringContaining('not a decimal number') });
});

test('line ends, a byte order mark and blank lines make no difference to what a stream is cut into', () => {
  expect(split('\uFEFFa\r\n\r\nb\n \n\nc\r\r\nd')).toEqual(['a', 'b', 'c', 'd']);
});

test('a stream gives the same lines wherever its reads end', async () => {
  const bytes = Buffer.from(`\uFEFF${CLEAN}\r\n\r\né\n${CLEAN}`);
  await fc.assert(
    fc.property(fc.array(fc.nat(bytes.length)), (cuts) => {
      const edges = [0, ...cuts.sort((a, b) => a - b)];
      expect(split(...edges.map((edge, index) => bytes.subarray(edge, edges[index + 1])))).toEqual([CLEAN, 'é', CLEAN]);
    }),
    { seed: 1 },
  );
});

test('a line without end takes bounded memory, and the next line is whole', () => {
  const [endless, next] = split(...Array(100).fill('x'.repeat(50_000)), `\n${CLEAN}\n`);
  expect([endless.length, next]).toEqual([64 * 1024, CLEAN]);
});

test.each([
  '',
  '\r',
  line({ type: 7, address: '000000' }),
  `AIR,,1,1,4CA2D6,1,${stamp(NOON_MS)},${stamp(NOON_MS)}`,
  ...['SEL', 'ID', 'STA', 'CLK'].map((kind) => `${kind},,1,1,4CA2D6,1,${stamp(NOON_MS)},${stamp(NOON_MS)},OK`),
])('%j is ignored: not an aircraft, and not an error', (text) => {
  expect(transform(text)).toMatchObject({ status: 'IGNORED', address: null, failedChecks: 0 });
});

test('an MLAT line of 25 fields is a multilaterated position', () => {
  const message = transform(`${line({ ...POSITION, kind: 'MLAT' })},5,,120`);
  expect(message).toMatchObject({ status: 'ACCEPTED', source: 'MLAT', latitude: 53.42, failedChecks: 0 });
});

test.each([
  ['is cut off', CLEAN.slice(0, 70), 'it has 12 fields, and needs 22'],
  ['lacks its start', CLEAN.slice(4), 'its first comma-separated field'],
  ['runs into the next', `MSG,5,111,1${CLEAN}`, 'two lines are joined'],
  ['has decimal commas', line({ ...POSITION, latitude: '53,42', longitude: '-6,27' }), 'decimal commas'],
  ['has no transmission type that exists', line({ type: 9 }), 'the transmission type'],
  ['is a header row', 'message_type,transmission_type,session_id', 'its first comma-separated field'],
])('a line that %s is rejected with its reason and its bytes', (_, raw, reason) => {
  const message = transform(raw);
  expect(message).toMatchObject({ status: 'REJECTED', address: null, latitude: null, raw });
  expect(JSON.parse(message.checkDetails)).toEqual({ SHAPE: expect.stringMatching(`^Not an SBS line: .*${reason}`) });
});

test('binary is rejected, and its bytes can be had back', () => {
  const bytes = Buffer.from([0x1a, 0x33, 0x00, 0xff, 0xfe, 0x8d]);
  const message = transform(bytes);
  expect([message.status, Buffer.from(message.rawBase64, 'base64')]).toEqual(['REJECTED', bytes]);
});

test('a null value is rejected', () => {
  const message = transform(null);
  expect([message.status, message.raw, failed(message)]).toEqual(['REJECTED', null, ['SHAPE']]);
});

test('of a line over 4 KiB, a prefix and a hash are kept', () => {
  const text = CLEAN.padEnd(4097);
  const message = transform(text);
  expect([message.status, message.raw]).toEqual(['REJECTED', text.slice(0, 4096)]);
  expect(message.checkDetails).toContain(createHash('sha256').update(text).digest('hex'));
  expect(transform(text.slice(0, 4096)).status).toBe('ACCEPTED');
});
