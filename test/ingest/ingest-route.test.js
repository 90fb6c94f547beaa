import { gzipSync } from 'node:zlib';
import { liveLine } from '../../ingest/delivery/batch.js';
import { encodeBatch } from '../../ingest/delivery/ndjson.js';
import { HOUR_MS } from '../../src/model/period.js';
import { tokenFor, useServers } from '../server/test-server.js';
import { OPERATOR_TOKEN } from '../support/contrail.js';
import { until } from '../support/until.js';
import { line, NOON_MS } from '../transform/example-lines.js';
import { storedMessages } from './stored-messages.js';

const { start, services } = useServers();
const NDJSON = { 'content-type': 'application/x-ndjson' };
const GZIP = { 'content-encoding': 'gzip' };
const UNSTAMPED = line({ generated: ',' });

let url;
beforeAll(async () => ({ url } = await start()));

async function post(body, headers, token = OPERATOR_TOKEN) {
  const response = await fetch(`${url}/ingest`, {
    method: 'POST',
    headers: { 'content-type': 'text/plain', ...(token && { authorization: `Bearer ${token}` }), ...headers },
    body,
  });
  const { errors, ...receipt } = await response.json();
  return { status: response.status, ...receipt, reason: errors?.[0].message };
}

const ndjson = (...records) =>
  records.map((record) => JSON.stringify({ line: UNSTAMPED, readAt: NOON_MS, ...record })).join('\n');
const stored = (id) => storedMessages(services.log, id);

test('plain text is taken as live lines, with the four receiver headers and no other', async () => {
  const timeMs = Date.now();
  const headers = { ClientID: 'plain', ClientTimezone: 'IST', ReceiverLat: '53,4', ReceiverLon: '-6.2' };
  const body = gzipSync(`${line({ wallMs: timeMs + 5.5 * HOUR_MS })}\r\n\r\n`);
  expect(await post(body, { ...headers, ...GZIP, cookie: 'secret', ContrailTime: '1' })).toEqual({
    status: 200,
    stored: 1,
    skipped: 0,
    queryable: true,
  });

  const [message] = await stored('plain');
  expect(message).toMatchObject({ timeMs, timeSource: 'INFERRED_ZONE', receiverLatitude: 53.4 });
  expect(Object.fromEntries(JSON.parse(message.headers))).toEqual({
    ...headers,
    ContrailSource: expect.any(String),
    ContrailSequence: '0',
  });
});

const twice = async (body, headers) => [(await post(body, headers)).stored, (await post(body, headers)).stored];

test.each([
  ['plain text', (text) => text, { ClientID: 'retry' }],
  ['unnumbered records', (text) => ndjson({ line: text }), { ...NDJSON, ClientID: 'retry' }],
])('a retried request of %s is stored once, while lines with no stamps may repeat', async (_, bodyOf, headers) => {
  expect(await twice(bodyOf(line()), headers)).toEqual([1, 0]);
  expect(await twice(bodyOf(UNSTAMPED), headers)).toEqual([1, 1]);
  expect(await twice(bodyOf(UNSTAMPED), { ...headers, 'idempotency-key': '7' })).toEqual([1, 0]);
});

test('unnumbered records on either side of a numbered one are all stored, and once', async () => {
  const body = ndjson({ line: line() }, { source: 's', sequence: 0 }, { line: line() });
  expect(await twice(body, { ...NDJSON, ClientID: 'mixed' })).toEqual([3, 0]);
});

test('numbered records are stored once however they are regrouped, and keep their read times and bytes', async () => {
  const numbered = (...sequences) =>
    ndjson(...sequences.map((sequence) => ({ source: 's', sequence, readAt: NOON_MS + sequence })));
  const headers = { ...NDJSON, ClientID: 'numbered' };
  await post(numbered(0, 1, 4), headers);
  expect(await post(numbered(1, 2, 3, 4), headers)).toMatchObject({ stored: 2, skipped: 2 });
  await post(ndjson({ line: undefined, lineBase64: '/wAK', readAt: NOON_MS + 9 }), headers);

  const messages = await stored('numbered');
  expect(messages.map((message) => message.timeMs - NOON_MS)).toEqual([0, 1, 4, 2, 3, 9]);
  expect(messages.at(-1).rawBase64).toBe('/wAK');
});

test('a recording is not rejected for one line that its zone moves to before the year 2000', async () => {
  const lines = [NOON_MS, Date.UTC(1999, 11, 31, 15)].map((timeMs) => ({
    ...liveLine(Buffer.from(UNSTAMPED), NOON_MS + 1),
    timeMs,
  }));
  expect(await post(encodeBatch({ lines, origin: null }), { ...NDJSON, ClientID: 'reset' })).toMatchObject({
    stored: 2,
  });
  expect((await stored('reset')).map((message) => message.timeMs)).toEqual([NOON_MS, NOON_MS + 1]);
});

test('a feeder sends under its own id only, and cannot use up another receiver’s sequence numbers', async () => {
  const token = await tokenFor('FEEDER', { receiverId: 'own' });
  const body = ndjson({ source: 'shared', sequence: 0 });
  expect((await post(body, { ...NDJSON, ClientID: 'other' }, token)).status).toBe(403);
  expect((await post(body, NDJSON, token)).stored).toBe(1);
  expect((await post(body, { ...NDJSON, ClientID: 'other' })).stored).toBe(1);
  expect([(await stored('own')).length, (await stored('other')).length]).toEqual([1, 1]);
});

test('while the log is stalled, bodies wait only up to a bound, however few lines they hold', async () => {
  const { log } = services;
  const append = log.append.bind(log);
  let resume;
  const resumed = new Promise((resolve) => (resume = resolve));
  const stalled = jest.spyOn(log, 'append').mockImplementation((...args) => resumed.then(() => append(...args)));
  const padded = gzipSync(`${UNSTAMPED}\n`.padEnd(8 * 1024 * 1024));
  const headers = { ...GZIP, ClientID: 'stalled' };

  const waiting = Array.from({ length: 4 }, () => post(padded, headers));
  await until(() => stalled.mock.calls.length === 4);
  stalled.mockRestore();
  const refused = await post(padded, headers).finally(resume);
  expect(refused).toEqual({ status: 503, reason: expect.stringContaining('Too many lines are waiting') });
  await Promise.all(waiting);
  expect((await post(padded, headers)).status).toBe(200);
  expect(await stored('stalled')).toHaveLength(5);
});

test('no other role may send lines, or read what was imported', async () => {
  for (const token of [null, await tokenFor('AUDITOR')]) {
    expect(await post(line(), { ClientID: 'x' }, token)).toMatchObject({
      status: 403,
      reason: expect.stringContaining('feeder role'),
    });
    const headers = { ClientID: 'x', ...(token && { authorization: `Bearer ${token}` }) };
    expect((await fetch(`${url}/ingest/recordings/any`, { headers })).status).toBe(403);
  }
});

test.each([
  [400, 'Name the receiver', line(), { ClientID: '' }],
  [400, '256 bytes', line(), { ReceiverLat: '1'.repeat(300) }],
  [415, 'text/plain', line(), { 'content-type': 'application/x-www-form-urlencoded' }],
  [400, 'not whole gzip', line(), GZIP],
  [413, '8388608 bytes after gunzip', gzipSync(Buffer.alloc(9 * 1024 * 1024)), GZIP],
  [413, '50000 lines', 'x\n'.repeat(50_001), {}],
  [
    413,
    '100 runs',
    ndjson(...Array.from({ length: 101 }, (_, index) => ({ source: 's', sequence: index * 2 }))),
    NDJSON,
  ],
  [400, 'Record 2 is not a JSON object', `${ndjson({})}\nnull`, NDJSON],
  [400, 'Record 2 needs "readAt"', ndjson({}, { readAt: '2024-05-01' }), NDJSON],
  [400, 'Record 2 has "readAt": 1714564800,', ndjson({}, { readAt: NOON_MS / 1000 }), NDJSON],
  [400, 'Record 1 has "readAt": 1714564800000000,', ndjson({ readAt: NOON_MS * 1000 }), NDJSON],
  [400, 'Record 1 has "readAt": 20240501120000,', ndjson({ readAt: 20_240_501_120_000 }), NDJSON],
  [400, 'Record 1 has "readAt": 0,', ndjson({ readAt: 0 }), NDJSON],
  [
    400,
    '"readAt" as an integer of milliseconds since 1970, got 1714564800.5',
    ndjson({ readAt: 1_714_564_800.5 }),
    NDJSON,
  ],
  [
    400,
    '"readAt" as an integer of milliseconds since 1970, got 1714564800000000000',
    ndjson({ readAt: NOON_MS * 1e6 }),
    NDJSON,
  ],
  [400, 'Record 2 has "time": 1714564800,', ndjson({}, { time: NOON_MS / 1000 }), NDJSON],
  [400, 'Record 1 has "time": 1714564800000000,', ndjson({ time: NOON_MS * 1000 }), NDJSON],
  [400, 'a day after its "readAt"', ndjson({ time: NOON_MS + 25 * HOUR_MS }), NDJSON],
  [400, '"spread" as true or false, got "true"', ndjson({ time: NOON_MS, spread: 'true' }), NDJSON],
  [400, 'Record 1 has a line of over 65536 bytes', ndjson({ line: 'x'.repeat(65_537) }), NDJSON],
  [400, 'Record 1 needs both', ndjson({ source: 's' }), NDJSON],
  [503, "minutes ahead of the server's", ndjson({}, { readAt: Date.now() + 2 * HOUR_MS }), NDJSON],
])('a request is refused whole with %i and "%s"', async (status, reason, body, headers) => {
  expect(await post(body, { ClientID: 'refused', ...headers })).toEqual({
    status,
    reason: expect.stringContaining(reason),
  });
  expect(await stored('refused')).toEqual([]);
});
