import { boundedEnvelope } from '../../ingest/transform/bounded-envelope.js';
import { failed, line, record, transform, transformAll } from './example-lines.js';

const POSITION = line({ latitude: 53, longitude: -6 });
const sentWith = (headers) => transform(POSITION, { headers });

test.each([
  ['0.0', '0.0'],
  ['', ''],
  ['north', '-6'],
  ['53', null],
  ['91', '0'],
  ['0x10', '1e1'],
])('the location %j, %j is unknown, and gives no range', (ReceiverLat, ReceiverLon) => {
  expect(sentWith({ ReceiverLat, ReceiverLon })).toMatchObject({
    receiverLatitude: null,
    receiverLongitude: null,
    rangeKm: null,
    bearingDeg: null,
    failedChecks: 0,
  });
});

test('a decimal comma in a location is read as a point', () => {
  expect(sentWith({ ReceiverLat: '53,42', ReceiverLon: '-6,27' })).toMatchObject({
    receiverLatitude: 53.42,
    receiverLongitude: -6.27,
  });
});

test.each([[{}], [{ ClientID: '' }], [{ ClientID: null }]])(
  'with the headers %j the receiver is unknown',
  (headers) => {
    expect(sentWith(headers).receiverId).toBe('unknown');
  },
);

test.each([`O'Hare "1"`, ' <b> ', 'Þórshöfn 東京', '__proto__'])('the id %j is data', (ClientID) => {
  expect(sentWith({ ClientID }).receiverId).toBe(ClientID);
});

test('very long ids are shortened, and stay apart', () => {
  const [a, b] = ['a', 'b'].map((end) => sentWith({ ClientID: 'x'.repeat(5000) + end }).receiverId);
  expect(a).not.toBe(b);
  expect(a.length).toBeLessThan(128);
});

test('of duplicate names the last counts, and all are kept in order', () => {
  const headers = [
    ['ClientID', 'first'],
    ['constructor', null],
    ['ClientID', 'last'],
  ];
  const message = sentWith(headers);
  expect([message.receiverId, JSON.parse(message.headers)]).toEqual(['last', headers]);
});

test('a receiver may move', () => {
  const records = ['52', '51'].map((ReceiverLat) =>
    record(POSITION, { headers: { ClientID: 'van', ReceiverLat, ReceiverLon: '-6' } }),
  );
  expect(transformAll(records).map((message) => message.rangeKm)).toEqual([111.195, 222.39]);
});

test('a key and headers within 16 KiB pass through untouched', () => {
  const within = record(POSITION, { headers: { Note: 'x'.repeat(16_000) } });
  expect(boundedEnvelope(within)).toBe(within);
});

test.each([
  ['a header of 1 MB', [['Note', 'x'.repeat(1_000_000)]]],
  ['a header name of 1 MB', [['x'.repeat(1_000_000), '']]],
  ['50,000 empty headers', Array(50_000).fill(['', null])],
])('of %s a prefix and a hash are kept, and the line is still used', (_, headers) => {
  const message = sentWith([...headers, ['ClientID', 'roof']]);
  expect(message).toMatchObject({ status: 'ACCEPTED', receiverId: 'roof', latitude: 53 });
  expect(failed(message)).toEqual(['SHAPE']);
  expect(message.headers.length).toBeLessThan(24 * 1024);
  expect(JSON.parse(message.headers).at(-1)).toEqual([
    'ContrailEnvelopeSha256',
    expect.stringMatching(/^[0-9a-f]{64}$/),
  ]);
});
