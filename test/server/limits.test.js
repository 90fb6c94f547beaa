import { getIntrospectionQuery } from 'graphql';
import { callerAddress } from '../../src/server/access/caller-address.js';
import { OperationCache } from '../../src/server/admission/operation-cache.js';
import { LIMITS } from '../../src/server/limits.js';
import { apiAt } from '../support/api.js';
import { OPERATOR_TOKEN } from '../support/contrail.js';
import { until } from '../support/until.js';
import { tokenFor, useServers } from './test-server.js';
import { codeOf, firstResult, send, TRANSPORTS } from './transports.js';

const CALLER = { query: '{ caller { role } }' };
const HOUR = { from: '2024-01-01T00:00:00Z', to: '2024-01-01T01:00:00Z' };
const DAY = { from: '2024-01-01T00:00:00Z', to: '2024-01-02T00:00:00Z' };
const YEAR = { from: '2023-01-01T00:00:00Z', to: '2024-01-01T00:00:00Z' };
const EVER = { from: '1970-01-01T00:00:00Z', to: '2100-01-01T00:00:00Z' };
const STATE = `id address latitude longitude source callsign squawk altitudeFt geometricAltitudeFt groundSpeedKt trackDeg
  verticalRateFpm onGround emergency receiverCount __typename`;
const TRACKS = `query ($first: Int!, $during: TimeRange!) {
  airspace(first: $first) { states { aircraft { track(during: $during) { positions { time latitude longitude } } } } }
}`;

const RING = Array.from({ length: 1000 }, (_, n) => ({ latitude: Math.sin(n / 160), longitude: Math.cos(n / 160) }));

const repeat = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join(' ');
const doubling = (levels) =>
  `${repeat(levels, (n) => `fragment F${n} on Query { ...F${n + 1} ...F${n + 1} }`)}
   fragment F${levels} on Query { ${repeat(40, (n) => `unknown${n}`)} }`;

const { start, schema } = useServers();
let url;
beforeAll(async () => ({ url } = await start()));

describe.each(TRANSPORTS)('over %s', (transport, ask) => {
  test.each([
    ['characters', LIMITS.queryCharacters, `{ __typename ${' '.repeat(LIMITS.queryCharacters)} }`],
    ['nested', LIMITS.depth, `{ flight(id: "") { ${'lastPosition { flight { '.repeat(10)} id ${'} } '.repeat(11)}`],
    ['nested', LIMITS.depth, `{ aircraft(address: ${'['.repeat(30_000)}`],
    ['aliases', LIMITS.aliases, `{ ${repeat(LIMITS.aliases + 1, (n) => `a${n}: __typename`)} }`],
    ['repeats', LIMITS.repeats, `{ ${repeat(20, () => `caller { ${'role '.repeat(20)} }`)} }`],
    ['selections', LIMITS.selections, `{ ...F0 } ${doubling(40)}`],
    ['selections', LIMITS.selections, `{ __typename } ${doubling(40)}`],
  ])('a query over the limit on "%s" is refused with the limit, %i', async (word, limit, query) => {
    const { errors } = await ask(url, OPERATOR_TOKEN, { query });
    expect(errors).toHaveLength(1);
    expect(errors[0].extensions.code).toBe('LIMIT_EXCEEDED');
    expect(errors[0].message).toMatch(new RegExp(`${word}.*the limit is ${limit}\\.`));
  });

  test('a fragment that spreads itself is invalid, and no endless walk', async () => {
    const query = '{ ...A } fragment A on Query { ...B } fragment B on Query { ...A }';
    expect(codeOf(await ask(url, null, { query }))).toBe('GRAPHQL_VALIDATION_FAILED');
  });

  test('a request over the size limit is refused', async () => {
    const variables = { padding: 'x'.repeat(LIMITS.requestBytes) };
    const [{ extensions }] = (await ask(url, null, { ...CALLER, variables })).errors;
    expect(extensions).toMatchObject(transport === 'HTTP' ? { code: 'LIMIT_EXCEEDED' } : { closeCode: 1009 });
  });

  test('the cost of one query text follows its variables: the page size and the time span', async () => {
    const codeFor = async (variables) => codeOf(await ask(url, null, { query: TRACKS, variables }));
    expect(await codeFor({ first: 5000, during: HOUR })).toBeUndefined();
    expect(await codeFor({ first: 100, during: YEAR })).toBeUndefined();
    expect(await codeFor({ first: 5000, during: YEAR })).toBe('LIMIT_EXCEEDED');
    expect(await codeFor({ first: 50_000, during: HOUR })).toBe('LIMIT_EXCEEDED');
  });

  test.each([
    ['the whole sky', 500, {}],
    ['a polygon of many corners', 10, { area: { polygon: RING } }],
    ['a long list', 100, { addresses: Array.from({ length: 20_000 }, (_, n) => `${100_000 + n}`) }],
  ])('a search of %s runs once, but not under %i aliases, however small its answer', async (_what, count, filter) => {
    const codeFor = async (aliasCount) => {
      const fields = repeat(aliasCount, (n) => `a${n}: airspace(filter: $filter, first: 0) { totalCount }`);
      return codeOf(
        await ask(url, null, { query: `query ($filter: AircraftFilter) { ${fields} }`, variables: { filter } }),
      );
    };
    expect([await codeFor(1), await codeFor(count)]).toEqual([undefined, 'LIMIT_EXCEEDED']);
  });

  test('a negative page size buys nothing for the rest of the query', async () => {
    const query = TRACKS.replace('airspace(', 'refund: airspace(first: -2000000000) { states { id } } airspace(');
    expect(codeOf(await ask(url, null, { query, variables: { first: 5000, during: YEAR } }))).toBe('LIMIT_EXCEEDED');
  });

  test.each([
    ["GraphiQL's introspection", getIntrospectionQuery({ inputValueDeprecation: true, oneOf: true })],
    ['a map of the whole world', `{ airspace(first: 25000) { states { ${STATE} } } }`],
    [
      '100 aircraft by address',
      `{ ${repeat(100, (n) => `a${n}: aircraft(address: "${100_000 + n}") { state { ${STATE} } }`)} }`,
    ],
    [
      "a day's traffic by the minute",
      'query ($during: TimeRange!) { traffic(during: $during, interval: MINUTE) { time messageCount } }',
      DAY,
    ],
    [
      'the flights of all time',
      'query ($during: TimeRange!) { flights(during: $during) { nodes { track { geoJson } } } }',
      EVER,
    ],
    [
      'two nested connections',
      `query ($during: TimeRange!) { flights(during: $during) { edges { node { aircraft {
        flights(during: $during) { edges { node { origin { location { latitude } } } } } } } } } }`,
      DAY,
    ],
  ])('%s is within the limits', async (_name, query, during = undefined) => {
    expect((await ask(url, null, { query, variables: { during } })).errors).toBeUndefined();
  });

  test('a caller who has used up its burst is refused, while another caller and the operator go on', async () => {
    const server = await start({ requestsPerSecond: 1 });
    const token = await tokenFor('VIEWER', { name: 'eager' });
    const costly = { query: TRACKS, variables: { first: 45_000, during: HOUR } };
    for (const caller of [token, OPERATOR_TOKEN]) expect(codeOf(await ask(server.url, caller, costly))).toBeUndefined();

    const { errors } = await ask(server.url, token, CALLER);
    expect(errors[0]).toMatchObject({ message: expect.stringContaining('limit is 1 a second') });
    expect(errors[0].extensions.code).toBe('LIMIT_EXCEEDED');
    expect((await fetch(`${server.url}/metrics`, { headers: { authorization: `Bearer ${token}` } })).status).toBe(429);
    for (const caller of [null, OPERATOR_TOKEN]) expect(codeOf(await ask(server.url, caller, CALLER))).toBeUndefined();
  });

  test('an answer that reads too many rows is refused', async () => {
    const server = await start({}, { rows: async () => Array.from({ length: LIMITS.rows + 1 }) });
    const { errors } = await ask(server.url, null, { query: '{ dataRange { from } }' });
    expect(errors[0].message).toContain(`too many rows: the limit is ${LIMITS.rows}`);
  });
});

test("a subscription holds a share of its caller's updates, by its interval and cost, until it ends", async () => {
  const server = await start({ requestsPerSecond: 1 });
  const [viewer, operator] = [null, OPERATOR_TOKEN].map((token) =>
    apiAt(server.url, { token }).socket({ lazy: false }),
  );
  const sky = (args) => ({ query: `subscription { airspace(${args}) { updated { id address callsign } } }` });
  const [fast, slow, wide] = [sky('intervalMs: 50, first: 1'), sky('first: 1'), sky('intervalMs: 100, first: 50000')];

  expect((await apiAt(server.url, { token: null }).request(fast.query)).errors[0].message).toContain('WebSocket');
  expect(codeOf(await firstResult(viewer, wide))).toBe('LIMIT_EXCEEDED');
  expect(codeOf(await firstResult(operator, wide))).toBeUndefined();
  const running = viewer.iterate(fast);
  expect((await running.next()).value.data).toBeDefined();
  expect((await firstResult(viewer, slow)).errors[0].message).toContain('21 updates a second: the limit is 20.');
  await running.return();
  await until(async () => (await firstResult(viewer, slow)).data);
  await Promise.all([viewer.dispose(), operator.dispose()]);
});

test('one auditor gets only a share of the `messages` subscriptions, and gets back what it ends', async () => {
  const server = await start();
  const tokens = await Promise.all(['greedy', 'other'].map((name) => tokenFor('AUDITOR', { name })));
  const [greedy, other] = tokens.map((token) => apiAt(server.url, { token }).socket({ lazy: false }));
  const messages = { query: 'subscription { messages { cursor } }' };

  const running = Array.from({ length: LIMITS.messageStreamsPerCaller }, () => greedy.iterate(messages));
  for (const stream of running) expect((await stream.next()).value.data).toBeDefined();
  expect((await firstResult(greedy, messages)).errors[0].message).toContain('subscriptions: the limit is 10.');
  expect((await firstResult(other, messages)).data).toBeDefined();
  await running[0].return();
  await until(async () => (await firstResult(greedy, messages)).data);
  await Promise.all([greedy.dispose(), other.dispose()]);
});

test('behind a proxy, callers are told apart by the address that it appends, whatever they claim', async () => {
  const server = await start({ requestsPerSecond: 1, trustedProxies: 1 });
  let claimCount = 0;
  const from = (address) =>
    send(`${server.url}/graphql`, {
      headers: { 'x-forwarded-for': `10.0.0.${++claimCount}, ${address}` },
      body: CALLER,
    });

  const refused = await until(async () => {
    const responses = await Promise.all(Array.from({ length: 30 }, () => from('192.0.2.1')));
    return responses.find(({ status }) => status === 429);
  });
  expect(Number(refused.headers['retry-after'])).toBeGreaterThan(0);
  expect((await from('192.0.2.2')).status).toBe(200);
});

test('X-Forwarded-For counts only where proxies are trusted, and an IPv6 network is one caller', () => {
  const addressOf = (forwarded, proxies) =>
    callerAddress({ headers: { 'x-forwarded-for': forwarded }, socket: { remoteAddress: '192.0.2.9' } }, proxies);
  expect(addressOf('192.0.2.1', 0)).toBe('192.0.2.9');
  expect(addressOf('192.0.2.1, 192.0.2.2, 192.0.2.3', 2)).toBe('192.0.2.2');
  expect(addressOf('2001:db8::1', 1)).toBe(addressOf('2001:db8:0:0:ffff:1:2:3', 1));
  expect(addressOf('2001:db8::1', 1)).not.toBe(addressOf('2001:db8:0:1::1', 1));
  // Some load balancers append the client's port, which changes with each connection.
  expect(addressOf('192.0.2.1:50001', 1)).toBe('192.0.2.1');
  expect(addressOf('[2001:db8::1]:50001', 1)).toBe(addressOf('2001:db8::1', 1));
});

test('a flood of distinct query texts pushes the old ones out of the cache', () => {
  const cache = new OperationCache(schema);
  const texts = Array.from({ length: 20 }, (_, index) => `{ __typename } # ${index} ${'x'.repeat(30_000)}`);
  for (const text of texts) cache.get(text);
  expect([cache.has(texts[0]), cache.has(texts.at(-1))]).toEqual([false, true]);
});
