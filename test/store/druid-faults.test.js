import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createSecureServer } from 'node:http2';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { druidDialect } from '../../src/store/druid/druid-dialect.js';
import { DruidHttp } from '../../src/store/druid/druid-http.js';
import { DruidSql } from '../../src/store/druid/druid-sql.js';
import { rowsBy } from '../../src/store/sql-reader.js';
import { sql } from '../../src/store/sql.js';
import { scratchFolder } from '../support/contrail.js';
import { until } from '../support/until.js';

const QUERY = sql`SELECT 1`;
const ROWS = '[{"n":1},{"n":2}]';
const testWithOpenssl = spawnSync('openssl', ['version']).error ? test.skip : test;
const stops = [];
afterEach(() => Promise.all(stops.splice(0).map((stop) => stop())));

/** The client, against a server that answers each query with a fault. */
async function faulty(answer, { timeoutMs = 60_000, credentials = {}, signal } = {}) {
  const [queries, cancelled] = [[], []];
  const server = createServer(async (request, response) => {
    if (request.method === 'DELETE') return response.end(void cancelled.push(request.url.split('/').at(-1)));
    queries.push({ ...(await json(request)), headers: request.headers, response });
    answer(response, queries.length);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const http = new DruidHttp(credentials);
  stops.push(() => http.close().then(() => server.close().closeAllConnections()));
  const settings = { url: `http://127.0.0.1:${server.address().port}`, concurrency: 2, queryTimeoutMs: timeoutMs };
  const druid = new DruidSql(http, settings, () => {});
  const rows = rowsBy((statement, stop) => druid.rows(statement, stop), druidDialect('t'), timeoutMs, { signal });
  return { ask: () => rows(QUERY), queries, cancelled };
}

const failWith = (status, body) => (response) => response.writeHead(status).end(JSON.stringify(body));

test.each([
  ['a body that stops short', (response) => response.end(ROWS.slice(0, 9))],
  ['a body that stops between rows', (response) => response.end(ROWS.slice(0, 8))],
  ['an empty body', (response) => response.end()],
  ['a connection that breaks', (response) => response.write(ROWS, () => response.destroy())],
  [
    'missing segments',
    (response) => response.setHeader('x-druid-response-context', '{"missingSegments":[{}]}').end(ROWS),
  ],
  ["a proxy's page", (response) => response.writeHead(502).end('<html>10.0.0.7</html>')],
  ['a dead server behind the broker', failWith(500, { errorMessage: 'Faulty channel to 10.0.0.7' })],
  ['a refused login', failWith(401, {})],
])('%s is UNAVAILABLE, in words that name no host', async (_, answer) => {
  const error = await (await faulty(answer)).ask().catch((thrown) => thrown);
  expect(error.code).toBe('UNAVAILABLE');
  expect(error.message).not.toMatch(/\d+\.\d+\.\d+/);
});

test.each([
  ['TIMEOUT', failWith(504, { category: 'TIMEOUT' })],
  ['LIMIT_EXCEEDED', failWith(400, { category: 'INVALID_INPUT', errorClass: 'ResourceLimitExceededException' })],
  [undefined, failWith(400, { category: 'INVALID_INPUT', errorMessage: 'Incorrect syntax' })],
])('a failure with the code %s is not retried', async (code, answer) => {
  const { ask, queries } = await faulty(answer);
  const error = await ask().catch((thrown) => thrown);
  expect([error instanceof Error, error.code, queries.length]).toEqual([true, code, 1]);
});

test('a query that meets a full queue is sent again under a new id', async () => {
  const { ask, queries } = await faulty((response, count) => response.writeHead(count === 1 ? 429 : 200).end(ROWS));
  expect(await ask()).toHaveLength(2);
  expect(new Set(queries.map(({ context }) => context.sqlQueryId)).size).toBe(2);
});

test('a query that outlasts its deadline is a TIMEOUT', async () => {
  const { ask } = await faulty(() => {}, { timeoutMs: 50 });
  await expect(ask()).rejects.toMatchObject({ code: 'TIMEOUT' });
});

test('when the caller leaves, queries in flight are cancelled in Druid and waiting ones are never sent', async () => {
  const leaving = new AbortController();
  const { ask, queries, cancelled } = await faulty(() => {}, { signal: leaving.signal });
  const asked = Promise.allSettled([ask(), ask(), ask(), ask()]);
  await until(() => queries.length === 2);
  leaving.abort(new Error('left'));
  expect((await asked).map(({ reason }) => reason.message)).toEqual(Array(4).fill('left'));
  await until(() => cancelled.length === 2);
  expect(cancelled.sort()).toEqual(queries.map(({ context }) => context.sqlQueryId).sort());
});

test('a login goes as basic authentication', async () => {
  const { ask, queries } = await faulty(failWith(504, {}), { credentials: { username: 'api', password: 'pä:ss' } });
  await ask().catch(() => {});
  expect(queries[0].headers.authorization).toBe(`Basic ${Buffer.from('api:pä:ss').toString('base64')}`);
});

testWithOpenssl('a certificate is trusted only if its authority is given, and HTTP/2 is declined', async () => {
  const [keyFile, certFile] = ['key.pem', 'cert.pem'].map((name) => join(scratchFolder(), name));
  const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=druid -addext subjectAltName=IP:127.0.0.1';
  spawnSync('openssl', [...request.split(' '), '-keyout', keyFile, '-out', certFile]);
  const [key, cert] = [keyFile, certFile].map((file) => readFileSync(file, 'utf8'));
  const server = createSecureServer({ key, cert, allowHTTP1: true }, (asked, response) =>
    response.end(asked.httpVersion),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  stops.push(() => server.close());
  const call = (credentials) => {
    const http = new DruidHttp(credentials);
    const url = `https://127.0.0.1:${server.address().port}`;
    return http.call('GET', url, AbortSignal.timeout(60_000)).finally(() => http.close());
  };
  expect((await call({ ca: cert })).text).toBe('1.1');
  await expect(call({})).rejects.toThrow('SELF_SIGNED');
});
