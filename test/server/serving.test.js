import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { connect } from 'node:net';
import { ContrailError } from '../../src/model/contrail-error.js';
import { apiAt } from '../support/api.js';
import { OPERATOR_TOKEN } from '../support/contrail.js';
import { until } from '../support/until.js';
import { tokenFor, useServers } from './test-server.js';
import { codeOf, send, TRANSPORTS } from './transports.js';

const STORED = { query: '{ dataRange { from } caller { role } }' };
const { start, logLines } = useServers();

let url;
beforeAll(async () => ({ url } = await start()));

describe.each(TRANSPORTS)('over %s', (_, ask) => {
  test.each([
    ['GRAPHQL_PARSE_FAILED', '{ caller {'],
    ['GRAPHQL_VALIDATION_FAILED', '{ caller { name } }'],
    ['OPERATION_RESOLUTION_FAILURE', 'query A { __typename } query B { __typename }'],
    ['BAD_USER_INPUT', 'query ($at: DateTime) { airspace(at: $at) { time } }', { at: 'yesterday' }],
    ['BAD_USER_INPUT', 'query ($first: Int = 1) { airspace(first: $first) { time } }', { first: null }],
    ['BAD_USER_INPUT', '{ aircraft(address: "nonsense") { id } }'],
  ])('%s is the code for %s', async (code, query, variables = {}) => {
    expect(codeOf(await ask(url, null, { query, variables }))).toBe(code);
  });

  test("a bug's message goes to the log, and the caller gets a reference to it and the rest of the answer", async () => {
    const server = await start({}, { rows: () => Promise.reject(new TypeError('row of receiver attic-7')) });
    const response = await ask(server.url, null, STORED);
    expect(response.data).toEqual({ dataRange: null, caller: { role: 'VIEWER' } });
    expect(response.errors[0]).toMatchObject({ path: ['dataRange'], extensions: { code: 'INTERNAL_SERVER_ERROR' } });
    expect(JSON.stringify(response)).not.toMatch(/attic-7|TypeError|\.ts/);

    const [reference] = /[\da-f-]{36}/.exec(response.errors[0].message);
    expect(logLines.find((line) => line.includes(reference))).toContain('attic-7');
  });

  test('a failure that the caller can act on keeps its message and code, but not its cause', async () => {
    const failure = new ContrailError('UNAVAILABLE', 'The store is away.', { cause: new Error('password=hunter2') });
    const server = await start({}, { rows: () => Promise.reject(failure) });
    const { errors } = await ask(server.url, null, STORED);
    expect(errors[0]).toMatchObject({ message: 'The store is away.', extensions: { code: 'UNAVAILABLE' } });
    expect(JSON.stringify(errors)).not.toContain('hunter2');
  });

  test('the SQL behind an answer comes on request, and only to an auditor', async () => {
    const query =
      '{ traffic(during: { from: "2024-01-01T00:00:00Z", to: "2024-01-02T00:00:00Z" }, receiverIds: ["roof"]) { messageCount } }';
    const { extensions } = await ask(url, OPERATOR_TOKEN, { query, extensions: { sql: true } });
    expect(extensions.sql).toContainEqual({
      sql: expect.stringContaining('SELECT'),
      parameters: expect.arrayContaining(['roof']),
      durationMs: expect.any(Number),
      rowCount: expect.any(Number),
    });
    expect((await ask(url, OPERATOR_TOKEN, { query })).extensions).toBeUndefined();
    expect(codeOf(await ask(url, null, { ...STORED, extensions: { sql: true } }))).toBe('FORBIDDEN');
  });
});

test.each([
  [
    'HTTP',
    (server, signal) =>
      fetch(`${server}/graphql`, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify(STORED),
        signal,
      }).catch(() => {}),
  ],
  [
    'WebSocket',
    (server, signal) => {
      const client = apiAt(server).socket();
      client.subscribe(STORED, { next() {}, error() {}, complete() {} });
      signal.addEventListener('abort', () => client.dispose());
    },
  ],
])('a client that leaves cancels its SQL, over %s', async (_, begin) => {
  let sqlSignal;
  const rows = (signal) => once((sqlSignal = signal), 'abort').then(() => signal.throwIfAborted());
  const server = await start({}, { rows });
  const leaving = new AbortController();
  begin(server.url, leaving.signal);
  await until(() => sqlSignal);
  expect(sqlSignal.aborted).toBe(false);
  leaving.abort();
  await until(() => sqlSignal.aborted);
});

test('closing answers the request in flight, and closes sockets with a code that makes clients reconnect', async () => {
  const waiting = [];
  let isReleased = false;
  const server = await start({}, { rows: () => (isReleased ? [] : new Promise((resolve) => waiting.push(resolve))) });
  const events = [];
  const on = { connected: () => events.push('connected'), closed: ({ code }) => events.push(code) };
  apiAt(server.url).socket({ lazy: false, retryAttempts: 0, onNonLazyError() {}, on });
  const answer = apiAt(server.url).request(STORED.query);
  await until(() => waiting.length > 0 && events.length > 0);

  const closed = server.close();
  await until(() => events.length > 1);
  expect([1001, 1012]).toContain(events[1]);
  isReleased = true;
  for (const resolve of waiting) resolve([]);
  expect(await answer).toEqual({ data: { dataRange: null, caller: { role: 'OPERATOR' } } });
  await closed;
  await expect(fetch(`${server.url}/healthz`)).rejects.toThrow();
});

test('/readyz names the problems only to auditors and operators, while /healthz says that the process lives', async () => {
  const problems = ['Kafka is away.'];
  const server = await start({ anonymous: 'none' }, { problems: () => problems });
  const fetchReadiness = async (token) => {
    const response = await fetch(`${server.url}/readyz`, {
      headers: token ? { authorization: `Bearer ${token}` } : {},
    });
    return [response.status, await response.json()];
  };
  for (const token of [OPERATOR_TOKEN, await tokenFor('AUDITOR')]) {
    expect(await fetchReadiness(token)).toEqual([503, { ready: false, problems: ['Kafka is away.'] }]);
  }
  const redacted = ["The server is not ready. Send an auditor's or operator's token to see why."];
  for (const token of [null, 'wrong', await tokenFor('VIEWER'), await tokenFor('FEEDER', { receiverId: 'roof' })]) {
    expect(await fetchReadiness(token)).toEqual([503, { ready: false, problems: redacted }]);
  }
  expect((await fetch(`${server.url}/healthz`)).status).toBe(200);
  problems.pop();
  for (const token of [null, 'wrong'])
    expect(await fetchReadiness(token)).toEqual([200, { ready: true, problems: [] }]);
});

test('/metrics counts operations, errors, SQL and lag, for those who have a role', async () => {
  const server = await start({ anonymous: 'none' });
  await apiAt(server.url).query(STORED.query);
  await apiAt(server.url).request('{ nothing }');
  expect((await fetch(`${server.url}/metrics`)).status).toBe(401);

  const { text } = await send(`${server.url}/metrics`, {
    method: 'GET',
    headers: { authorization: `Bearer ${OPERATOR_TOKEN}` },
  });
  for (const line of [
    /^contrail_operations_total{type="query"} 1$/m,
    /^contrail_errors_total{code="GRAPHQL_VALIDATION_FAILED"} 1$/m,
    /^contrail_http_responses_total{status="401"} 1$/m,
    /^contrail_sql_duration_seconds_count [1-9]/m,
    /^contrail_transform_lag_records 0$/m,
    /^contrail_store_lag_seconds \d/m,
    /^contrail_subscriptions 0$/m,
  ]) {
    expect(text).toMatch(line);
  }
});

test('/metrics counts the answer to a malformed URL, and none to a client that has left', async () => {
  const server = await start();
  const socket = connect(new URL(server.url).port, '127.0.0.1').resume();
  const head = 'POST /graphql HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: 9';
  socket.write(`${head}\r\nExpect: 100-continue\r\n\r\n{`);
  await once(socket, 'data');
  await once(socket.resetAndDestroy(), 'close');
  expect((await fetch(`${server.url}/%zz`)).status).toBe(400);
  expect(await (await fetch(`${server.url}/metrics`)).text()).toMatch(
    /^contrail_http_responses_total{status="400"} 1$/m,
  );
});

test('SQL that fails is timed too', async () => {
  const server = await start({}, { rows: () => Promise.reject(new ContrailError('TIMEOUT', 'Too slow.')) });
  await apiAt(server.url).request(STORED.query);
  expect(await (await fetch(`${server.url}/metrics`)).text()).toMatch(/^contrail_sql_duration_seconds_count [1-9]/m);
});

test("a request that offers HTTP/2, as Java's HttpClient does, is answered like any other", async () => {
  const headers = { connection: 'Upgrade, HTTP2-Settings', upgrade: 'h2c', 'http2-settings': '' };
  const response = await send(`${url}/graphql`, { headers, body: { query: '{ caller { role } }' } });
  expect(response.json()).toEqual({ data: { caller: { role: 'VIEWER' } } });
});

test('a persisted query runs by its hash, and passes the same gate', async () => {
  const query = '{ airspace { totalCount } }';
  const extensions = { persistedQuery: { version: 1, sha256Hash: createHash('sha256').update(query).digest('hex') } };
  const server = await start({ anonymous: 'none' });
  const api = apiAt(server.url);
  expect(codeOf(await api.request(undefined, {}, extensions))).toBe('PERSISTED_QUERY_NOT_FOUND');
  await api.request(query, {}, extensions);
  expect(await api.request(undefined, {}, extensions)).toEqual({ data: { airspace: { totalCount: 0 } } });
  expect(codeOf(await api.as(null).request(undefined, {}, extensions))).toBe('UNAUTHENTICATED');
});

test('over HTTP, a subscription is told to use a WebSocket', async () => {
  const response = await send(`${url}/graphql`, { body: { query: 'subscription { airspace { time } }' } });
  expect(response.status).toBe(400);
  expect(response.json().errors[0].message).toContain('graphql-ws');
});

test.each([
  { query: '' },
  { query: ['{ __typename }'] },
  { variables: [] },
  { variables: '{}' },
  { operationName: 1 },
  { extensions: [] },
])('a POST with %j is a bad request, also right after a good one of the same members', async (wrong) => {
  const good = { query: '{ __typename }', variables: {}, operationName: null, extensions: {} };
  const statuses = [];
  for (const body of [good, good, { ...good, ...wrong }])
    statuses.push((await send(`${url}/graphql`, { body })).status);
  expect(statuses).toEqual([200, 200, 400]);
});
