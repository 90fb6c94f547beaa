import { execFileSync } from 'node:child_process';
import { LIMITS } from '../../src/server/limits.js';
import { apiAt } from '../support/api.js';
import { OPERATOR_TOKEN } from '../support/contrail.js';
import * as load from '../support/heavy-load.js';
import { range } from '../support/sbs-lines.js';
import { until } from '../support/until.js';
import { tokenFor, useServers } from './test-server.js';
import { codeOf, send, TRANSPORTS } from './transports.js';

const DATA_RANGE = { query: '{ dataRange { from } }' };
/** It runs in a worker, and needs no SQL. */
const AIRPORT = { query: '{ airport(code: "EBBR") { iata } }' };
const track = load.createLongTrack(Date.UTC(2024, 4, 1), 12_000);
const { during } = track;

const { start, services } = useServers();
const postLines = (url, lines) =>
  send(`${url}/ingest`, {
    headers: {
      authorization: `Bearer ${OPERATOR_TOKEN}`,
      'content-type': 'text/plain',
      ClientID: 'roof',
      ClientTimezone: 'UTC',
    },
    body: lines.join('\n'),
  });

let url;
beforeAll(async () => {
  ({ url } = await start());
  await apiAt(url).load({ receiver: 'circling', lines: track.lines });
});

/** A server whose SQL queries never end, until `resume` is called. */
async function startStalled(settings) {
  const { promise, resolve } = Promise.withResolvers();
  const signals = [];
  const server = await start(settings, { rows: (signal) => (signals.push(signal), promise) });
  return { url: server.url, signals, resume: () => resolve([{ fromMs: null, toMs: null }]) };
}

async function readGauge(serverUrl, name) {
  const metrics = await (await fetch(`${serverUrl}/metrics`)).text();
  return Number(new RegExp(`^contrail_${name} (.*)$`, 'm').exec(metrics)[1]);
}

describe.each(TRANSPORTS)('over %s', (_transport, request) => {
  test('an operation that computes past its deadline gets TIMEOUT, and frees its worker', async () => {
    const server = await start({ queryTimeout: 2, queryWorkers: 1 });
    const response = await request(server.url, null, { query: load.ALIASED_BEARINGS, variables: { during } });
    expect(response.errors[0]).toMatchObject({
      message: expect.stringContaining('2 s'),
      extensions: { code: 'TIMEOUT' },
    });
    await until(async () => (await request(server.url, null, AIRPORT)).data?.airport.iata === 'BRU');
  });

  test('an operation that passes its memory limit gets LIMIT_EXCEEDED, and one beside it gets its result', async () => {
    const server = await start({ queryMemory: 128, queryTimeout: 200 });
    const query = `query ($during: TimeRange!) { aircraft(address: "${load.LONG_TRACK_ADDRESS}") {
      ${load.repeat(30, (n) => `a${n}: track(during: $during, maxPoints: ${20_000 + n}) { positions { flight { id } } }`)} } }`;
    let isSettled = false;
    const heavy = request(server.url, OPERATOR_TOKEN, { query, variables: { during } }).finally(
      () => (isSettled = true),
    );
    do expect(await request(server.url, null, DATA_RANGE)).toEqual({ data: { dataRange: { from: during.from } } });
    while (!isSettled);
    expect((await heavy).errors).toEqual([
      expect.objectContaining({
        message: expect.stringContaining('megabytes of memory'),
        extensions: { code: 'LIMIT_EXCEEDED' },
      }),
    ]);
  });
});

test('at its deadline, an operation that waits for the store keeps the data that it has', async () => {
  const stalled = await startStalled({ queryTimeout: 3 });
  const api = apiAt(stalled.url);
  await until(async () => (await api.request(AIRPORT.query)).data);
  const response = await api.request('{ caller { role } dataRange { from } }');
  expect([response.data, codeOf(response)]).toEqual([{ caller: { role: 'OPERATOR' }, dataRange: null }, 'TIMEOUT']);
  expect(stalled.signals.map(({ aborted }) => aborted)).not.toContain(false);
});

test("one caller's operations leave workers for other callers, and for its own other operations", async () => {
  const stalled = await startStalled({ queryWorkers: 4, queryTimeout: 200 });
  const [greedy, other] = await Promise.all(
    ['greedy', 'other'].map(async (name) => apiAt(stalled.url, { token: await tokenFor('VIEWER', { name }) })),
  );
  const expectedAirport = { airport: { iata: 'BRU' } };
  const repeated = Array.from({ length: 10 }, () => greedy.request(DATA_RANGE.query));
  await until(async () => (await readGauge(stalled.url, 'query_queue_length')) === 8);
  expect(await greedy.query(AIRPORT.query)).toEqual(expectedAirport);

  const varied = Array.from({ length: 10 }, (_, index) => greedy.request(`{ a${index}: dataRange { from } }`));
  await until(async () => (await readGauge(stalled.url, 'query_queue_length')) === 17);
  expect(await other.query(AIRPORT.query)).toEqual(expectedAirport);
  stalled.resume();
  expect((await Promise.all([...repeated, ...varied])).map(codeOf)).toEqual(Array(20).fill(undefined));
});

test('a worker loads no native addon, whose interrupted initialization would abort the process', () => {
  const script = `process.dlopen = (_, path) => { throw new Error(path); };
    console.log(typeof (await import('#query-worker')).default);`;
  expect(execFileSync(process.execPath, ['--input-type=module', '--eval', script], { encoding: 'utf8' })).toBe(
    'function\n',
  );
});

test('a long text is validated in a worker, with the errors and locations of a short one', async () => {
  const query = '{ caller { role nothing } }';
  const [short, long] = await Promise.all(
    [query, `${query} # ${'x'.repeat(10_000)}`].map((it) => apiAt(url).request(it)),
  );
  expect(codeOf(short)).toBe('GRAPHQL_VALIDATION_FAILED');
  expect(long).toEqual(short);
});

test('the largest page of messages holds what smaller pages hold, in either order', async () => {
  const query = `query ($during: TimeRange!, $first: Int!, $order: Order!, $after: String) {
    messages(during: $during, first: $first, order: $order, after: $after) {
      nodes { id time raw latitude onGround headers { key value } } pageInfo { hasNextPage endCursor } } }`;
  for (const order of ['OLDEST_FIRST', 'NEWEST_FIRST']) {
    const [large, small] = await Promise.all(
      [10_000, 1500].map((first) => apiAt(url).allNodes(query, { during, first, order }, (data) => data.messages)),
    );
    expect(large).toHaveLength(track.lines.length);
    expect(large).toEqual(small);
  }
});

describe('after a flood of addresses', () => {
  const FLOOD_COUNT = 6000;
  const aroundNow = range(Date.now() - 3_600_000, Date.now() + 3_600_000);
  beforeAll(async () => {
    // In two requests, so that the flights start at two instants.
    for (const first of [0x20_00_00, 0x10_00_00]) await postLines(url, load.createAddressFlood(first, FLOOD_COUNT / 2));
    await until(() => services.sky.counts().aircraft === FLOOD_COUNT);
  });

  test('a live operation yields to others, and its caller is charged for its time', async () => {
    const viewer = apiAt(url, { token: await tokenFor('VIEWER', { name: 'busy' }) });
    const query = `query ($from: PointInput!) { airspace(first: ${FLOOD_COUNT}) {
      states { ${load.repeat(40, (n) => `a${n}: bearingDeg(from: $from)`)} } } }`;
    let latitude = 0;
    const requestHeavy = () => viewer.request(query, { from: { latitude: (latitude += 0.01), longitude: 0 } });

    let isSettled = false;
    let turnCount = 0;
    const heavy = requestHeavy().finally(() => (isSettled = true));
    for (let previousMs = performance.now(); !isSettled; previousMs = performance.now()) {
      await new Promise(setImmediate);
      // An idle turn is far shorter than this.
      if (performance.now() - previousMs > 4) turnCount++;
    }
    expect((await heavy).data.airspace.states).toHaveLength(FLOOD_COUNT);
    expect(turnCount).toBeGreaterThan(10);

    const [error] = await until(async () => (await requestHeavy()).errors);
    expect(error.message).toContain(`the limit is ${LIMITS.workMsPerSecond} ms a second`);
    expect(await apiAt(url, { token: null }).query('{ caller { role } }')).toEqual({ caller: { role: 'VIEWER' } });
  });

  test('a short page of flights reads the summaries of few aircraft', async () => {
    const { data, extensions } = await apiAt(url).request(load.FIRST_FLIGHTS, { during: aroundNow }, { sql: true });
    expect(data.flights.nodes).toHaveLength(5);
    const summaries = extensions.sql.filter(({ sql }) => sql.includes('"bucketMs"'));
    expect(summaries.reduce((sum, { rowCount }) => sum + rowCount, 0)).toBe(1000);
  });

  test('pages of flights hold each one once, in order', async () => {
    const query = `query ($during: TimeRange!, $after: String) { flights(during: $during, first: 700, after: $after) {
      nodes { firstSeen aircraft { address } } pageInfo { hasNextPage endCursor } } }`;
    const flights = await apiAt(url).allNodes(query, { during: aroundNow }, (data) => data.flights);
    const keys = flights.map(({ firstSeen, aircraft }) => `${2e12 - Date.parse(firstSeen)} ${aircraft.address}`);
    expect(new Set(flights.map(({ aircraft }) => aircraft.address)).size).toBe(FLOOD_COUNT);
    expect(keys).toEqual([...new Set(keys)].sort());
  });
});
