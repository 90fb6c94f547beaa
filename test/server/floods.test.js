import { request } from 'node:http';
import { gzipSync } from 'node:zlib';
import { pino } from 'pino';
import { rawEntry, receiverHeaders } from '../../ingest/raw-entry.js';
import { apiAt } from '../support/api.js';
import { OPERATOR_TOKEN, scratchFolder, startServer } from '../support/contrail.js';
import { until } from '../support/until.js';
import { openTestStore } from './open-test-store.js';
import { codeOf, send } from './transports.js';

const MIB = 1024 * 1024;
const AS_OPERATOR = { authorization: `Bearer ${OPERATOR_TOKEN}` };
const range = (length) => Array.from({ length }, (_, index) => index);

const REGULAR_COUNT = 4000;
const FLOOD_COUNT = 55_000;
const lineOf = (address) => `MSG,5,1,1,${address.toString(16)},1,,,,,,30000,,,,,,,0,0,0,0`;

/** A line each from made-up addresses and receivers, waiting in the raw log. */
async function floodedFolder() {
  const folder = scratchFolder();
  const { log, store } = await openTestStore(folder, pino({ level: 'silent' }));
  const entry = (address, id) => rawEntry(lineOf(address), receiverHeaders({ id }), Date.now());
  await log.append(range(FLOOD_COUNT).map((index) => entry(0x20_00_00 + index, `made-up-${index}`)));
  await log.close();
  await store.close();
  return folder;
}

let server, api;
beforeAll(async () => {
  server = await startServer(['--data', await floodedFolder()], { env: { NODE_OPTIONS: '--max-old-space-size=512' } });
  api = apiAt(server.url);
  await until(
    async () => (await api.query('{ pipeline { transform { lagRecords } } }')).pipeline.transform.lagRecords === 0,
  );
});
afterAll(() => server.stop());
afterEach(async () => expect(await api.query('{ caller { role } }')).toEqual({ caller: { role: 'OPERATOR' } }));

const ingest = (body, headers) =>
  send(`${server.url}/ingest`, {
    headers: { ...AS_OPERATOR, 'content-type': 'text/plain', ClientID: 'flood', ...headers },
    body,
  });

/** Heard twice each, unlike the flood's addresses, which a full sky drops. */
async function hearRegulars() {
  const addresses = range(REGULAR_COUNT).map((index) => (0x10_00_00 + index).toString(16));
  const query = 'query ($addresses: [ID!]) { airspace(filter: { addresses: $addresses }) { totalCount } }';
  await until(async () => {
    await ingest(addresses.flatMap((address) => [lineOf(address), lineOf(address)]).join('\n'));
    return (await api.query(query, { addresses })).airspace.totalCount === REGULAR_COUNT;
  });
}

test.each(['/graphql', '/ingest'])(
  '%s refuses a gigabyte by its declared length, before any of it is sent',
  async (path) => {
    const type = path === '/ingest' ? 'text/plain' : 'application/json';
    const headers = { ...AS_OPERATOR, ClientID: 'flood', 'content-type': type, 'content-length': 1024 * MIB };
    const response = await send(server.url + path, { headers, body: '' });
    expect([response.status, codeOf(response.json())]).toEqual([413, 'LIMIT_EXCEEDED']);
  },
);

test('a gzip body that expands to two gigabytes is refused', async () => {
  const member = gzipSync(Buffer.alloc(16 * MIB, 'A'));
  const response = await ingest(Buffer.concat(range(128).map(() => member)), { 'content-encoding': 'gzip' });
  expect([response.status, codeOf(response.json())]).toEqual([413, 'LIMIT_EXCEEDED']);

  const query = await send(`${server.url}/graphql`, { headers: { 'content-encoding': 'gzip' }, body: member });
  expect([query.status, codeOf(query.json())]).toEqual([400, 'BAD_REQUEST']);
});

test('a flood of distinct addresses and receiver ids is stored whole, and held in memory only up to a bound', async () => {
  const during = { from: '2020-01-01T00:00:00Z', to: '2100-01-01T00:00:00Z' };
  const { traffic, airspace, receivers } = await api.query(
    `query ($during: TimeRange!) {
      traffic(during: $during) { aircraftCount }
      airspace(first: 0) { totalCount }
      receivers(first: 10) { nodes { id } }
    }`,
    { during },
  );
  expect(traffic).toEqual([{ aircraftCount: FLOOD_COUNT }]);
  expect(airspace.totalCount).toBeLessThanOrEqual(50_000);
  expect(receivers.nodes).toHaveLength(10);

  const metrics = await (await fetch(`${server.url}/metrics`)).text();
  expect(Number(/^contrail_receivers_online (\d+)$/m.exec(metrics)[1])).toBeLessThanOrEqual(10_000);
});

test('an answer that aliases would blow up is refused', async () => {
  await hearRegulars();
  const fields = range(100).map((index) => `${'a'.repeat(200)}${index}: address`);
  const { data, errors } = await api.request(`{ airspace(first: 50000) { states { ${fields.join(' ')} } } }`);
  expect(data).toBeNull();
  expect(errors).toEqual([expect.objectContaining({ extensions: { code: 'LIMIT_EXCEEDED' } })]);
});

test('clients that never read their large answers hold bounded memory, and free it when they leave', async () => {
  await hearRegulars();
  const query = `{ airspace(first: ${REGULAR_COUNT}) { states { ${'a'.repeat(15_000)}: address } } }`;
  const options = { method: 'POST', headers: { ...AS_OPERATOR, 'content-type': 'application/json' } };
  const ask = () =>
    new Promise((resolve) => request(`${server.url}/graphql`, options, resolve).end(JSON.stringify({ query })));
  const unread = [];
  while (unread.length < 5) unread.push(await ask());
  expect(unread.map(({ statusCode }) => statusCode)).toEqual([200, 200, 200, 200, 503]);

  for (const response of unread) response.destroy();
  await until(async () => (await ask()).destroy().statusCode === 200);
});

test('a flood of distinct query texts is refused from a viewer', async () => {
  const viewer = api.as(null);
  let count = 0;
  await until(async () => {
    const texts = range(20).map(() => `{ __typename } # ${count++} ${'x'.repeat(30_000)}`);
    const responses = await Promise.all(texts.map((text) => viewer.request(text)));
    return responses.some((response) => codeOf(response) === 'LIMIT_EXCEEDED');
  });
});
