import WebSocket from 'ws';
import { refuseForeign } from '../../src/server/access/refuse-foreign.js';
import { apiAt } from '../support/api.js';
import { useServers } from './test-server.js';
import { firstResult, send } from './transports.js';

const CALLER = { query: '{ caller { role } }' };
const { start } = useServers();

let url;
beforeAll(async () => {
  ({ url } = await start({ allowedOrigins: ['https://app.example.com'], allowedHosts: ['api.example.com'] }));
});

const isServed = {
  HTTP: async (headers) => (await send(`${url}/graphql`, { headers, body: CALLER })).status !== 403,

  WebSocket: (headers) =>
    new Promise((resolve) => {
      const socket = new WebSocket(`${url}/graphql`, 'graphql-transport-ws', { headers });
      socket.on('open', () => resolve(true)).on('error', (error) => resolve(!error.message.includes('403')));
      socket.on('open', () => socket.close());
    }),
};

describe.each(Object.entries(isServed))('over %s', (_, served) => {
  test.each([
    {},
    { origin: 'http://localhost:5173' },
    { origin: 'http://127.0.0.1:3000' },
    { origin: 'https://[::1]:8443' },
    { origin: 'https://app.example.com' },
    { host: 'localhost:4000' },
    { host: 'api.example.com', origin: 'https://api.example.com' },
  ])('%j is served', async (headers) => expect(await served(headers)).toBe(true));

  test.each([
    { origin: 'https://foreign.example.com' },
    { origin: 'http://app.example.com' },
    { origin: 'http://localhost.example.com' },
    { origin: 'http://127.0.0.1.example.com' },
    { origin: 'null' },
    { host: 'rebound.example.com' },
    { host: 'rebound.example.com:4000', origin: 'http://rebound.example.com:4000' },
  ])('%j is refused', async (headers) => expect(await served(headers)).toBe(false));
});

const getAnonymousRole = {
  HTTP: async (at, headers) => (await send(`${at}/graphql`, { headers, body: CALLER })).json().data.caller.role,

  async WebSocket(at, headers) {
    class SocketWithHeaders extends WebSocket {
      constructor(address, protocol) {
        super(address, protocol, { headers });
      }
    }
    const client = apiAt(at, { token: null }).socket({ webSocketImpl: SocketWithHeaders });
    return (await firstResult(client, CALLER).finally(() => client.dispose())).data.caller.role;
  },
};

describe.each(Object.entries(getAnonymousRole))(
  'over %s, a caller without a token on a loopback bind',
  (_, getRole) => {
    test.each([
      [{}, 'VIEWER'],
      [{ host: 'localhost:4000' }, 'VIEWER'],
      [{ forwarded: 'for=192.0.2.1' }, null],
      [{ 'x-forwarded-for': '127.0.0.1' }, null],
      [{ 'x-forwarded-for': '' }, null],
      [{ 'x-real-ip': '192.0.2.1' }, null],
      [{ 'x-forwarded-host': 'api.example.com' }, null],
      [{ 'x-forwarded-proto': 'https' }, null],
      [{ via: '1.1 proxy' }, null],
      [{ host: 'api.example.com' }, null],
    ])('with the headers %j has the role %s', async (headers, role) => expect(await getRole(url, headers)).toBe(role));

    test('has the role of --anonymous behind a proxy too', async () => {
      const server = await start({ anonymous: 'VIEWER' });
      expect(await getRole(server.url, { 'x-forwarded-for': '192.0.2.1' })).toBe('VIEWER');
    });
  },
);

test('a short operator token is accepted from this machine, but not through a proxy', async () => {
  const server = await start({ operatorToken: 'secret' });
  const getStatus = async (headers) =>
    (await send(`${server.url}/graphql`, { headers: { authorization: 'Bearer secret', ...headers }, body: CALLER }))
      .status;
  expect([await getStatus({}), await getStatus({ 'x-forwarded-for': '192.0.2.1' })]).toEqual([200, 401]);
});

test("a dev server's preflight lets it send a token, and a foreign page's gets no permission", async () => {
  const asking = { 'access-control-request-method': 'POST', 'access-control-request-headers': 'authorization' };
  const preflight = (origin) => send(`${url}/graphql`, { method: 'OPTIONS', headers: { origin, ...asking } });

  expect((await preflight('http://localhost:5173')).headers).toMatchObject({
    'access-control-allow-origin': 'http://localhost:5173',
    'access-control-allow-headers': 'authorization',
  });
  expect((await preflight('https://foreign.example.com')).headers['access-control-allow-origin']).toBeUndefined();
});

test('a page can read why its token was refused', async () => {
  const headers = { origin: 'http://localhost:5173', authorization: 'Bearer wrong' };
  const response = await send(`${url}/graphql`, { headers, body: CALLER });
  expect(response.status).toBe(401);
  expect(response.headers['access-control-allow-origin']).toBe('http://localhost:5173');
});

test.each(['/', '/ingest', '/metrics', '/readyz'])('%s is closed to a foreign page too', async (path) => {
  const method = path === '/ingest' ? 'POST' : 'GET';
  const response = await send(url + path, { method, headers: { origin: 'https://foreign.example.com' } });
  expect(response.status).toBe(403);
  expect(response.text).toContain('--allowed-origins');
});

test('without --allowed-hosts, only a server that is not on loopback answers to any name', () => {
  expect(refuseForeign({ host: 'any.example.com' }, { host: '0.0.0.0' })).toBeNull();
  expect(refuseForeign({ host: 'any.example.com' }, { host: '127.0.0.1' })).toContain('--allowed-hosts');
});
