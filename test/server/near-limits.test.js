import * as fc from 'fast-check';
import { LIMITS } from '../../src/server/limits.js';
import { apiAt } from '../support/api.js';
import { OPERATOR_TOKEN, startServer } from '../support/contrail.js';
import { createLongTrack, LONG_TRACK_ADDRESS, repeat } from '../support/heavy-load.js';
import { line } from '../support/sbs-lines.js';
import { until } from '../support/until.js';
import { send, TRANSPORTS } from './transports.js';

const LIVE_AIRCRAFT = 5000;
const track = createLongTrack(Date.UTC(2024, 4, 1), 43_200);
const DURING = `during: { from: "${track.during.from}", to: "${track.during.to}" }`;

/** From nine tenths of `limit` to just over it. */
const near = (limit) => fc.integer({ min: Math.floor(limit * 0.9), max: Math.ceil(limit * 1.01) });
const createAliases = (count, field) => repeat(count, (index) => `a${index}: ${field}`);

const reportSelection = fc.oneof(
  fc
    .tuple(
      fc.oneof(near(LIMITS.aliases), fc.integer({ min: 1, max: 20 })),
      fc.constantFrom(
        'address',
        'bearingDeg(from: $point)',
        'aircraft { id }',
        'flight { id }',
        'provenance { receptions { raw } }',
      ),
    )
    .map(([count, field]) => createAliases(count, field)),
  near(LIMITS.depth - 4).map((depth) => {
    const levels = Math.floor(depth / 2);
    return `${'flight { lastPosition { '.repeat(levels)} id ${'} } '.repeat(levels)}`;
  }),
  near(LIMITS.repeats).map((count) => 'distanceKm(from: $point) '.repeat(count)),
  near(LIMITS.queryCharacters / 8).map((length) => `${'a'.repeat(length)}: address`),
);

const filter = fc.oneof(
  fc.constant(null),
  near(1000).map((length) => ({
    // A zigzag, whose every edge crosses the latitude of every aircraft.
    area: { polygon: Array.from({ length }, (_, n) => ({ latitude: n % 2 ? 40 : 60, longitude: n / 100 })) },
  })),
  near(20_000).map((length) => ({
    addresses: [LONG_TRACK_ADDRESS, ...Array.from({ length }, (_, n) => (0x10_00_00 + n).toString(16))],
  })),
);

const OPERATIONS = {
  positions: fc
    .tuple(near(10_000), reportSelection)
    .map(
      ([first, fields]) => `query { positions(${DURING}, filter: $filter, first: ${first}) { nodes { ${fields} } } }`,
    ),
  track: reportSelection.map(
    (fields) => `query { aircraft(address: "${LONG_TRACK_ADDRESS}") { track(${DURING}) { positions { ${fields} } } } }`,
  ),
  geoJson: near(LIMITS.aliases).map(
    (count) =>
      `query { aircraft(address: "${LONG_TRACK_ADDRESS}") { track(${DURING}) { ${createAliases(count, 'geoJson')} } } }`,
  ),
  messages: fc
    .tuple(near(10_000), fc.constantFrom('raw', 'position { id }', 'verify { outcome }'), fc.constantFrom(1, 4, 499))
    .map(
      ([first, field, count]) =>
        `query { messages(${DURING}, first: ${first}) { nodes { ${createAliases(count, field)} } } }`,
    ),
  live: fc
    .tuple(fc.constantFrom(LIVE_AIRCRAFT, 50_000), reportSelection)
    .map(([first, fields]) => `query { airspace(filter: $filter, first: ${first}) { states { ${fields} } } }`),
  liveAliases: near(180).map((count) => `query { ${createAliases(count, 'airspace { states { id latitude } }')} }`),
  liveStream: reportSelection.map((fields) => `subscription { airspace(filter: $filter) { updated { ${fields} } } }`),
  trackStream: reportSelection.map(
    (fields) =>
      `subscription { track(address: "${LONG_TRACK_ADDRESS}", since: "${track.during.from}") { positions { ${fields} } } }`,
  ),
};

/** Declares the variables that the text uses. */
function createRequest(text, filterValue) {
  const declared = ['$point: PointInput!', '$filter: AircraftFilter'].filter((it) => text.includes(it.split(':')[0]));
  const query = declared.length > 0 ? text.replace('{', `(${declared.join()}) {`) : text;
  return { query, variables: { point: { latitude: 50, longitude: 4 }, filter: filterValue } };
}

let server, api;
beforeAll(async () => {
  server = await startServer(['--query-timeout=5'], { env: { NODE_OPTIONS: '--max-old-space-size=1024' } });
  api = apiAt(server.url);
  await api.load({ receiver: 'roof', lines: track.lines });
});
afterAll(() => server.stop());

/** Aircraft stay live for a minute. */
async function sendLiveAircraft() {
  const nowMs = Date.now();
  const lines = Array.from({ length: 2 * LIVE_AIRCRAFT }, (_, index) => {
    const number = index % LIVE_AIRCRAFT;
    const values = { latitude: 45 + number / 500, longitude: (number % 100) / 10, altitudeFt: 30_000 };
    return line((0x10_00_00 + number).toString(16), nowMs - (index < LIVE_AIRCRAFT ? 1000 : 0), values);
  });
  const headers = { authorization: `Bearer ${OPERATOR_TOKEN}`, 'content-type': 'text/plain', ClientID: 'live' };
  await send(`${server.url}/ingest`, { headers: { ...headers, ClientTimezone: 'UTC' }, body: lines.join('\n') });
  await until(
    async () => (await api.query('{ airspace(first: 0) { totalCount } }')).airspace.totalCount >= LIVE_AIRCRAFT,
  );
}

// As the operator, whom no rate limit stops before the operation has run.
test.each(TRANSPORTS)(
  'over %s, operations near every limit end in a result or a coded error',
  async (transport, request) => {
    const seed = transport === 'HTTP' ? 15 : 16;
    const outcomes = new Set();
    for (const [kind, text] of Object.entries(OPERATIONS)) {
      if (transport === 'HTTP' && kind.endsWith('Stream')) continue;
      if (kind.startsWith('live')) await sendLiveAircraft();
      const samples = await fc.sample(fc.tuple(text, filter), { seed, numRuns: 4, unbiased: true });
      const responses = await Promise.all(
        samples.map((sample) => request(server.url, OPERATOR_TOKEN, createRequest(...sample))),
      );
      for (const [index, { data, errors }] of responses.entries()) {
        const codes = errors ? [...new Set(errors.map(({ extensions }) => extensions.code))] : data && ['result'];
        for (const code of codes) {
          outcomes.add(code);
          expect(`${code} from ${samples[index][0].slice(0, 300)}`).toMatch(
            /^(result|LIMIT_EXCEEDED|TIMEOUT|UNAVAILABLE) /,
          );
        }
      }
    }
    expect([...outcomes]).toEqual(expect.arrayContaining(['result', 'LIMIT_EXCEEDED']));
    expect(server.child.exitCode).toBeNull();
    await until(async () => (await api.request('{ dataRange { from } }')).data?.dataRange?.from === track.during.from);
  },
);
