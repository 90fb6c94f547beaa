import WebSocket from 'ws';
import { LIMITS } from '../../src/server/limits.js';
import { apiAt } from '../support/api.js';
import { OPERATOR_TOKEN } from '../support/contrail.js';
import { until } from '../support/until.js';
import { tokenFor, useServers } from './test-server.js';

const MESSAGES = 'subscription { messages { cursor } }';
const { start } = useServers();

let url, clients;
beforeEach(async () => {
  clients = [];
  ({ url } = await start({ trustedProxies: 1 }));
});
afterEach(() => Promise.all(clients.map((client) => client.dispose())));

/** Opens `messageStreamsPerCaller` subscriptions from each of `addressCount` addresses, and counts those admitted. */
async function countAdmitted(token, query, addressCount) {
  let admittedCount = 0;
  for (let index = 0; index < addressCount; index++) {
    class ProxiedSocket extends WebSocket {
      constructor(address, protocol) {
        super(address, protocol, { headers: { 'x-forwarded-for': `192.0.2.${index}` } });
      }
    }
    const client = apiAt(url, { token }).socket({ webSocketImpl: ProxiedSocket });
    clients.push(client);
    const results = await Promise.allSettled(
      Array.from({ length: LIMITS.messageStreamsPerCaller }, () => client.iterate({ query }).next()),
    );
    for (const { reason } of results.filter(({ status }) => status === 'rejected')) {
      expect(reason[0].extensions.code).toBe('LIMIT_EXCEEDED');
    }
    admittedCount += results.filter(({ value }) => value?.value.data).length;
  }
  return admittedCount;
}

test('a token gets half of the `messages` subscriptions that others leave, from any number of addresses', async () => {
  const [first, second] = await Promise.all(['first', 'second'].map((name) => tokenFor('AUDITOR', { name })));
  expect(await countAdmitted(first, MESSAGES, 10)).toBe(50);
  expect(await countAdmitted(second, MESSAGES, 10)).toBe(25);
  expect(await countAdmitted(OPERATOR_TOKEN, MESSAGES, 3)).toBe(25);

  await Promise.all(clients.splice(0).map((client) => client.dispose()));
  await until(async () => /^contrail_subscriptions 0$/m.test(await fetchMetrics()));
  expect(await countAdmitted(first, MESSAGES, 10)).toBe(50);
});

test("the visitors of a public page can share a viewer's token", async () => {
  const query = 'subscription { airspace { totalCount } }';
  expect(await countAdmitted(await tokenFor('VIEWER'), query, 20)).toBe(200);
});

async function fetchMetrics() {
  return (await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${OPERATOR_TOKEN}` } })).text();
}
