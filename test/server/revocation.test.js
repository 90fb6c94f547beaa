import { SignJWT } from 'jose';
import { scryptSync } from 'node:crypto';
import { pino } from 'pino';
import { SignedTokens } from '../../src/server/access/signed-tokens.js';
import { startServer } from '../../src/server/start-server.js';
import { apiAt } from '../support/api.js';
import { OPERATOR_TOKEN } from '../support/contrail.js';
import { until } from '../support/until.js';
import { tokenFor, useServers } from './test-server.js';
import { codeOf, firstResult, send, TRANSPORTS } from './transports.js';

const CALLER = { query: '{ caller { role } }' };
const REVOKE = `mutation ($by: TokenClaim!, $value: String!) {
  revokeTokens(by: $by, value: $value) { time recordedTokenCount }
}`;
const RECORD = `mutation ($role: Role!, $name: String!, $receiverId: ID) {
  recordToken(role: $role, name: $name, receiverId: $receiverId) { id issuedAt }
}`;
const signer = new SignedTokens(OPERATOR_TOKEN);
const { start, schema, services } = useServers();

let url;
beforeAll(async () => ({ url } = await start()));

const revoke = async (by, value, at = url) => (await apiAt(at).query(REVOKE, { by, value })).revokeTokens;

/** The caller's role, or the error code. */
async function getOutcome(token, at = url) {
  const response = await apiAt(at, { token }).request(CALLER.query);
  return codeOf(response) ?? response.data.caller.role;
}

const waitUntilRejected = (token, at) => until(async () => (await getOutcome(token, at)) === 'UNAUTHENTICATED');

async function issueRecordedToken(claims, at = url) {
  const { id, issuedAt } = (await apiAt(at).query(RECORD, claims)).recordToken;
  return signer.issue(claims, null, { id, issuedAtMs: Date.parse(issuedAt) });
}

/** The format of release 0.1.0: no `jti`, and `iat` in whole seconds. */
const signLegacyToken = (claims) =>
  new SignJWT({ iss: 'contrail', ...claims })
    .setProtectedHeader({ alg: 'HS256' })
    .setIssuedAt()
    .sign(scryptSync(OPERATOR_TOKEN, 'contrail token', 32));

/** Starts a server on the shared store, with some of its services replaced to inject a fault. */
async function withFaultyServer(overrides, use) {
  const server = await startServer({
    schema,
    services: { ...services, ...overrides },
    settings: { host: '127.0.0.1', port: 0, operatorToken: OPERATOR_TOKEN },
    logger: pino({ level: 'silent' }),
    problems: () => [],
  });
  await use(server.url).finally(() => server.close());
}

test.each([
  ['NAME', 'audit', { sub: 'audit', role: 'auditor' }],
  ['NAME', 'viewer', { sub: 'viewer', role: 'viewer' }],
  ['NAME', 'operator', { sub: 'operator', role: 'operator' }],
  ['NAME', '', { sub: '', role: 'viewer' }],
  ['NAME', 'shed', { sub: 'shed', role: 'feeder', receiver: 'shed' }],
  ['RECEIVER', 'roof/1 "é"', { sub: 'pi', role: 'feeder', receiver: 'roof/1 "é"' }],
])('revoking %s %j rejects a token of 0.1.0 that is in use, and no other token', async (by, value, claims) => {
  const token = await signLegacyToken(claims);
  const other = await signLegacyToken({ ...claims, sub: `${claims.sub}2`, receiver: 'other' });
  expect(await getOutcome(token)).toBe(claims.role.toUpperCase());

  await revoke(by, value);
  await waitUntilRejected(token);
  for (const [, request] of TRANSPORTS) {
    expect((await request(url, token, CALLER)).errors[0].message).toContain('The token has been revoked.');
  }
  for (const path of ['ingest', 'ingest/recordings/a', 'metrics']) {
    const options = { method: path === 'ingest' ? 'POST' : 'GET', headers: { authorization: `Bearer ${token}` } };
    expect((await send(`${url}/${path}`, options)).status).toBe(401);
  }
  expect(await getOutcome(other)).toBe(claims.role.toUpperCase());
  expect(await getOutcome(OPERATOR_TOKEN)).toBe('OPERATOR');
});

test('revoking the name "anonymous" does not affect callers without a token', async () => {
  const token = await tokenFor('AUDITOR', { name: 'anonymous' });
  await revoke('NAME', 'anonymous');
  await waitUntilRejected(token);
  expect(await getOutcome(null)).toBe('VIEWER');
});

test("a revocation on one server closes that token's sockets on another with 4403, and no other socket", async () => {
  const second = await start();
  const closeCodes = { leaked: [], retained: [] };
  const clients = {};
  for (const name of Object.keys(closeCodes)) {
    const on = { closed: ({ code }) => closeCodes[name].push(code) };
    const api = apiAt(second.url, { token: await tokenFor('VIEWER', { name }) });
    clients[name] = api.socket({ lazy: false, retryAttempts: 0, onNonLazyError() {}, on });
    await firstResult(clients[name], CALLER);
  }
  await revoke('NAME', 'leaked');
  await until(() => closeCodes.leaked.length > 0);
  expect((await firstResult(clients.retained, CALLER)).data).toEqual({ caller: { role: 'VIEWER' } });
  expect(closeCodes).toEqual({ leaked: [4403], retained: [] });
  await clients.retained.dispose();
});

test.each([
  ['in the same millisecond', [0, 0, 0]],
  ['with clocks that run backwards', [60_000, 0, -60_000]],
])('issuing, revoking and issuing again %s leaves only the second token valid', async (name, clockOffsetsMs) => {
  const startMs = Date.now();
  let nowMs;
  await withFaultyServer({ clock: () => nowMs }, async (skewedUrl) => {
    const claims = { role: 'FEEDER', name, receiverId: name };
    nowMs = startMs + clockOffsetsMs[0];
    const before = await issueRecordedToken(claims, skewedUrl);
    nowMs = startMs + clockOffsetsMs[1];
    expect((await revoke('RECEIVER', name, skewedUrl)).recordedTokenCount).toBe(1);
    nowMs = startMs + clockOffsetsMs[2];
    const after = await issueRecordedToken(claims, skewedUrl);

    await waitUntilRejected(before);
    expect(await getOutcome(after)).toBe('FEEDER');
    expect((await revoke('NAME', name, skewedUrl)).recordedTokenCount).toBe(1);
    await waitUntilRejected(after);
  });
});

test('a server accepts no issued token until it has read the revocations, and keeps them through an outage', async () => {
  const [revoked, valid] = await Promise.all(['early', 'valid'].map((name) => tokenFor('AUDITOR', { name })));
  await revoke('NAME', 'early');
  let isUnreachable = true;
  let failureCount = 0;
  const list = async (prefix) => {
    if (!isUnreachable) return services.log.control.list(prefix);
    failureCount++;
    throw new Error('The control store is unreachable.');
  };
  const log = { control: { list }, tail: (...args) => services.log.tail(...args) };

  await withFaultyServer({ log }, async (faultyUrl) => {
    const getOutcomes = () =>
      Promise.all([revoked, valid, OPERATOR_TOKEN, null].map((token) => getOutcome(token, faultyUrl)));
    expect(await getOutcomes()).toEqual(['UNAVAILABLE', 'UNAVAILABLE', 'OPERATOR', 'VIEWER']);
    expect((await fetch(`${faultyUrl}/readyz`)).status).toBe(503);

    isUnreachable = false;
    await until(async () => (await fetch(`${faultyUrl}/readyz`)).ok);
    expect(await getOutcomes()).toEqual(['UNAUTHENTICATED', 'AUDITOR', 'OPERATOR', 'VIEWER']);

    [isUnreachable, failureCount] = [true, 0];
    await until(() => failureCount > 0);
    expect(await getOutcomes()).toEqual(['UNAUTHENTICATED', 'AUDITOR', 'OPERATOR', 'VIEWER']);
  });
});

test('a running server keeps the revocations that the control store loses, and writes them back', async () => {
  const { control } = services.log;
  const [earlier, later] = await Promise.all(['lost', 'added'].map((name) => tokenFor('AUDITOR', { name })));
  await revoke('NAME', 'lost');
  await waitUntilRejected(earlier);
  const entries = await control.list('token/revoked/');
  await Promise.all(entries.map(([key]) => control.set(key, null)));

  await revoke('NAME', 'added');
  await waitUntilRejected(later);
  expect(await getOutcome(earlier)).toBe('UNAUTHENTICATED');
  await until(async () => (await control.list('token/revoked/')).length > entries.length);
  expect(await control.list('token/revoked/')).toEqual(expect.arrayContaining(entries));
});

test('`tokens` pages through every record once, newest first', async () => {
  for (const name of ['first', 'second', 'third']) await issueRecordedToken({ role: 'VIEWER', name });
  const query = `query ($after: String, $first: Int!) {
    tokens(first: $first, after: $after) { nodes { id name } pageInfo { hasNextPage endCursor } }
  }`;
  const [paged, complete] = await Promise.all(
    [2, 1000].map((first) => apiAt(url).allNodes(query, { first }, ({ tokens }) => tokens)),
  );
  expect(paged).toEqual(complete);
  const names = paged.map(({ name }) => name).filter((name) => /^(first|second|third)$/.test(name));
  expect(names).toEqual(['third', 'second', 'first']);
});

test.each([{ role: 'FEEDER' }, { role: 'VIEWER', receiverId: 'roof' }])('recordToken rejects %j', async (claims) => {
  const { errors } = await apiAt(url).request(RECORD, { name: 'invalid', ...claims });
  expect(errors).toMatchObject([
    { message: expect.stringContaining('"receiverId"'), extensions: { code: 'BAD_USER_INPUT' } },
  ]);
});
