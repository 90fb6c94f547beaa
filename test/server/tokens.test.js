import { ApolloClient, HttpLink, InMemoryCache } from '@apollo/client';
import { Command } from 'commander';
import { parse } from 'graphql';
import { exportJWK, generateKeyPair, SignJWT, UnsecuredJWT } from 'jose';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { pino } from 'pino';
import { serverSettings } from '../../src/cli/server-settings.js';
import { addSettings } from '../../src/cli/setting.js';
import { Authenticator } from '../../src/server/access/authenticator.js';
import { RevocationWatcher } from '../../src/server/access/revocation-watcher.js';
import { SignedTokens } from '../../src/server/access/signed-tokens.js';
import { apiAt } from '../support/api.js';
import { OPERATOR_TOKEN } from '../support/contrail.js';
import { until } from '../support/until.js';
import { tokenFor, useServers } from './test-server.js';
import { codeOf, firstResult, send, TRANSPORTS } from './transports.js';

const CALLER = { query: '{ caller { role } }' };
const ISSUER = 'https://login.example.com/';
const { start, logLines, services } = useServers();

async function createAuthenticator(settings, operatorToken) {
  const revocations = new RevocationWatcher(services.log.control, pino({ level: 'silent' }));
  await revocations.start();
  revocations.close();
  return new Authenticator(settings, operatorToken, revocations);
}

let url, provider, providerKeys, providerSettings;

beforeAll(async () => {
  providerKeys = await generateKeyPair('ES256');
  const keys = [
    { ...(await exportJWK((await generateKeyPair('ES256')).publicKey)), kid: 'retired' },
    { ...(await exportJWK(providerKeys.publicKey)), kid: 'one' },
  ];
  provider = createServer((request, response) => {
    response.statusCode = request.url === '/keys' ? 200 : 502;
    response.end(JSON.stringify({ keys }));
  });
  await once(provider.listen(0, '127.0.0.1'), 'listening');
  const jwksUrl = `http://127.0.0.1:${provider.address().port}/keys`;
  providerSettings = { jwksUrl, jwtIssuer: ISSUER, jwtAudience: 'contrail', jwtRoleClaim: 'access.roles' };
  ({ url } = await start({ anonymous: 'none', ...providerSettings }));
});
afterAll(() => provider.close());

const getEpochSeconds = () => Math.floor(Date.now() / 1000);

function providerToken(claims, key = providerKeys.privateKey, header = { kid: 'one' }) {
  const exp = getEpochSeconds() + 600;
  return new SignJWT({
    iss: ISSUER,
    aud: 'contrail',
    exp,
    access: { roles: ['staff', 'viewer', 'auditor'] },
    ...claims,
  })
    .setProtectedHeader({ alg: 'ES256', ...header })
    .sign(key);
}

describe.each(TRANSPORTS)('over %s', (_, ask) => {
  const roleOf = async (token) => (await ask(url, await token, CALLER)).data?.caller.role;

  test('a token gives its role, and no token gives none', async () => {
    expect(await roleOf(OPERATOR_TOKEN)).toBe('OPERATOR');
    expect(await roleOf(tokenFor('VIEWER'))).toBe('VIEWER');
    expect(await roleOf(tokenFor('AUDITOR'))).toBe('AUDITOR');
    expect(await roleOf(tokenFor('FEEDER', { receiverId: 'roof' }))).toBe('FEEDER');
    expect(await roleOf(null)).toBeNull();
  });

  test("an identity provider's token gives the strongest of its roles", async () => {
    expect(await roleOf(providerToken())).toBe('AUDITOR');
  });

  test("a provider's token is accepted without `kid`, and from a clock that is a little off", async () => {
    expect(await roleOf(providerToken({}, providerKeys.privateKey, {}))).toBe('AUDITOR');
    expect(await roleOf(providerToken({ nbf: getEpochSeconds() + 20 }))).toBe('AUDITOR');
    expect(await roleOf(providerToken({ exp: getEpochSeconds() - 2 }))).toBe('AUDITOR');
  });

  test.each([
    ['expired by more than the clock tolerance', () => providerToken({ exp: getEpochSeconds() - 31 })],
    ['not valid yet', () => providerToken({ nbf: getEpochSeconds() + 300 })],
    ['without `kid` and for another audience', () => providerToken({ aud: 'billing' }, providerKeys.privateKey, {})],
    [
      'without `kid` and signed with an unknown key',
      async () => providerToken({}, (await generateKeyPair('ES256')).privateKey, {}),
    ],
    ['made up', () => 'letmein'],
    ['expired', () => tokenFor('AUDITOR', { expiresAtMs: Date.now() - 5000 })],
    ["another server's", () => new SignedTokens('other').issue({ role: 'OPERATOR', name: 'x' }, null)],
    ['unsigned', () => new UnsecuredJWT({ iss: 'contrail', role: 'operator' }).encode()],
    ["a feeder's with no receiver", () => tokenFor('FEEDER')],
    ['for another audience', () => providerToken({ aud: 'billing' })],
    ['from another issuer', () => providerToken({ iss: 'https://other.example.com/' })],
    ["a provider's with no expiry", () => providerToken({ exp: undefined })],
    ['without a role in the configured claim', () => providerToken({ access: {}, role: 'operator' })],
    ['signed with an unknown key', async () => providerToken({}, (await generateKeyPair('ES256')).privateKey)],
  ])('a token that is %s is refused', async (_kind, make) => {
    expect(codeOf(await ask(url, await make(), CALLER))).toBe('UNAUTHENTICATED');
  });

  test('a refusal names the role that is needed and how to get it', async () => {
    const query = '{ airspace { totalCount } }';
    const { data, errors } = await ask(url, null, { query });
    expect(data).toBeUndefined();
    expect(errors[0].extensions.code).toBe('UNAUTHENTICATED');
    expect(errors[0].message).toMatch(/Query.airspace needs the viewer role.*contrail token --role viewer/);
  });

  test("an identity provider that is down is not taken for the token's fault", async () => {
    const server = await start({ ...providerSettings, jwksUrl: `${providerSettings.jwksUrl}/down` });
    expect(codeOf(await ask(server.url, await providerToken(), CALLER))).toBe('UNAVAILABLE');
  });
});

test.each([
  ['NAME', 'departed', { sub: 'departed' }],
  ['RECEIVER', 'sold', { receiver: 'sold', access: { roles: 'feeder' } }],
])("revoking %s %j rejects a provider's earlier tokens and those without `iat`", async (by, value, claims) => {
  const getCode = async (iat) =>
    codeOf(await apiAt(url, { token: await providerToken({ ...claims, iat }) }).request(CALLER.query));
  const iat = getEpochSeconds();
  expect([await getCode(iat), await getCode(undefined)]).toEqual([undefined, undefined]);
  await apiAt(url).query(`mutation { revokeTokens(by: ${by}, value: "${value}") { time } }`);
  await until(async () => (await getCode(iat)) === 'UNAUTHENTICATED');
  expect([await getCode(getEpochSeconds() + 1), await getCode(undefined)]).toEqual([undefined, 'UNAUTHENTICATED']);
});

test('a token that expires closes its socket, and the stock client comes back with a new one', async () => {
  const closeCodes = [];
  let expiring;
  const client = apiAt(url).socket({
    lazy: false,
    retryWait: async () => {},
    on: { closed: ({ code }) => closeCodes.push(code) },
    async connectionParams() {
      expiring ??= await tokenFor('VIEWER', { expiresAtMs: Date.now() + 500 });
      return { authorization: `Bearer ${closeCodes.length === 0 ? expiring : await tokenFor('AUDITOR')}` };
    },
  });
  await until(() => closeCodes.length > 0);
  expect(await firstResult(client, CALLER)).toEqual({ data: { caller: { role: 'AUDITOR' } } });
  expect(closeCodes).toEqual([4403]);
  expect(codeOf(await apiAt(url, { token: expiring }).request(CALLER.query))).toBe('UNAUTHENTICATED');
  await client.dispose();
});

test.each([
  [{ host: '127.0.0.1' }, 'VIEWER'],
  [{ host: '::1' }, 'VIEWER'],
  [{ host: '0.0.0.0' }, null],
  [{ host: '127.0.0.1', trustedProxies: 1 }, null],
  [{ host: '0.0.0.0', demo: true }, 'AUDITOR'],
  [{ host: '0.0.0.0', anonymous: 'VIEWER' }, 'VIEWER'],
  [{ host: '127.0.0.1', demo: true, anonymous: 'none' }, null],
])('with settings %j, a caller without a token is %s', async (settings, role) => {
  const authenticator = await createAuthenticator(settings, OPERATOR_TOKEN);
  expect((await authenticator.authenticate(undefined, '127.0.0.1', {})).role).toBe(role);
});

test.each([{ host: '0.0.0.0' }, { trustedProxies: 1 }, { allowedHosts: ['a.example'] }, { allowedOrigins: ['*'] }])(
  'a short operator token will do on this machine alone, but not with %j',
  async (opening) => {
    const local = await createAuthenticator({ host: '127.0.0.1' }, 'secret');
    expect((await local.authenticate('Bearer secret', '127.0.0.1', {})).role).toBe('OPERATOR');
    expect(() => new Authenticator({ host: '127.0.0.1', ...opening }, 'secret')).toThrow(/^--operator-token needs 16/);
  },
);

test('an address that keeps sending wrong tokens learns nothing more, while tokens in use go on working', async () => {
  const authenticator = await createAuthenticator({ host: '127.0.0.1', requestsPerSecond: 0.001 }, OPERATOR_TOKEN);
  const outcome = (token, address) =>
    authenticator.authenticate(token && `Bearer ${token}`, address, {}).then(
      ({ role }) => role,
      ({ code }) => code,
    );
  const inUse = await tokenFor('AUDITOR');
  expect(await outcome(inUse, 'here')).toBe('AUDITOR');
  expect(await outcome(OPERATOR_TOKEN, 'there')).toBe('OPERATOR');

  expect(await outcome('guess', 'here')).toBe('UNAUTHENTICATED');
  for (const guess of ['another', OPERATOR_TOKEN]) expect(await outcome(guess, 'here')).toBe('LIMIT_EXCEEDED');
  expect(await outcome(inUse, 'here')).toBe('AUDITOR');
  expect(await outcome(null, 'here')).toBe('VIEWER');
  expect(await outcome('guess', 'there')).toBe('UNAUTHENTICATED');

  // By then its signature is due to be checked again.
  const now = jest.spyOn(Date, 'now').mockReturnValue(Date.now() + 120_000);
  const verify = jest.spyOn(SignedTokens.prototype, 'verify');
  const later = [await outcome(inUse, 'here'), verify.mock.calls.length];
  for (const spy of [now, verify]) spy.mockRestore();
  expect(later).toEqual(['AUDITOR', 1]);
});

test('Apollo Client can read the code of a request that is refused as a whole', async () => {
  const link = new HttpLink({ uri: `${url}/graphql`, headers: { authorization: 'Bearer wrong' } });
  const client = new ApolloClient({ link, cache: new InMemoryCache() });
  await expect(client.query({ query: parse(CALLER.query) })).rejects.toMatchObject({
    errors: [{ extensions: { code: 'UNAUTHENTICATED' } }],
  });
});

test("--jwks-url keeps a trailing slash, which is part of some providers' paths", () => {
  const jwksUrl = 'https://login.example.com/jwks/';
  const command = addSettings(new Command(), serverSettings).parse(['--jwks-url', jwksUrl], { from: 'user' });
  expect(command.opts()).toMatchObject({ jwksUrl });
});

test('no token reaches the log, even at its most talkative', async () => {
  const headers = { authorization: `Bearer ${OPERATOR_TOKEN}` };
  await send(`${url}/graphql?token=${OPERATOR_TOKEN}`, { headers, body: CALLER });
  expect(logLines.join('')).toContain('Answered a request');
  expect(logLines.join('')).not.toMatch(new RegExp(`${OPERATOR_TOKEN}|eyJ`));
});
