import { isObjectType } from 'graphql';
import pLimit from 'p-limit';
import { Simulation } from '../../ingest/simulator/simulation.js';
import { buildSchema } from '../../resolvers/schema.js';
import { roleFor } from '../../src/server/access/policy.js';
import { LIMITS } from '../../src/server/limits.js';
import { apiAt } from '../support/api.js';
import { OPERATOR_TOKEN, startServer } from '../support/contrail.js';
import { until } from '../support/until.js';
import { everyOperation } from './every-operation.js';
import { tokenFor } from './test-server.js';
import { codeOf, firstResult, send, TRANSPORTS } from './transports.js';

/** No aircraft's position has this many decimals. */
const RECEIVERS = [
  { id: 'telltale-attic', location: { latitude: 51.1234567, longitude: 4.7654321 } },
  { id: 'telltale-shed', location: { latitude: 50.7777771, longitude: 5.3333337 } },
];
const FOLLOWED = 'DFFFFF';
const TELLTALES = /telltale|51\.123456|4\.765432|50\.777777|5\.333333/;

/** Written apart from the server's own policy, and by another rule, so that a slip in either shows. */
const ABOUT_RECEIVERS =
  /^(Receiver|Coverage|Message|Provenance|FieldSource|Header|LogPosition|Check|Verification|Ledger|OffsetRange|Impact|Lineage|ColumnLineage|Pipeline|Transform|Supervisor|OperatorAction|Token|Range|Diagnosis)|\.(receivers?|coverage|provenance|messages?|messagesAt|ledger|impact|lineage|pipeline|operatorActions|tokens)\b|receiverIds/i;

/** The embedded store has no supervisor to name, these events need an area, and only a feeder has a receiver. */
const RIGHTLY_FAILING = /Supervisor$|_AREA$|recordToken\.(role\.FEEDER|receiverId)$/;

const MAY = {
  nobody: ({ path }) => path[0] === 'caller',
  FEEDER: ({ path }) => path[0] === 'caller',
  VIEWER: ({ root, name }) => root !== 'mutation' && !ABOUT_RECEIVERS.test(name),
  AUDITOR: ({ root }) => root !== 'mutation',
  OPERATOR: () => true,
};

const schema = buildSchema();
const startMs = Date.now() - 180_000;
const simulation = new Simulation({
  seed: 8,
  startMs,
  aircraftCount: 8,
  rate: 0.05,
  flawShare: 0.02,
  receivers: RECEIVERS.map((receiver) => ({ ...receiver, antennaFt: Infinity, rangeKm: Infinity, clockErrorMs: 0 })),
});

let server, url, operations, known;
let fedUntilMs = startMs;
let nextAddress = 0xe0_00_00;

/** What the fleet has sent since the last call, a step of the followed aircraft, and one that has only now appeared. */
async function feed() {
  const period = { fromMs: fedUntilMs, toMs: (fedUntilMs = Date.now()) };
  const lines = [...simulation.batches(period)].flatMap((batch) => batch.lines);
  const latitude = (50 + (period.toMs - startMs) / 1e6).toFixed(5);
  for (const address of [FOLLOWED, (nextAddress++).toString(16)]) {
    const text = `MSG,3,1,1,${address},1,,,,,,30000,,,${latitude},4.5,,,0,0,0,0`;
    lines.push({ receiver: RECEIVERS[0], text });
  }
  for (const { id, location } of RECEIVERS) {
    const headers = {
      authorization: `Bearer ${OPERATOR_TOKEN}`,
      'content-type': 'text/plain',
      ClientID: id,
      ReceiverLat: location.latitude,
      ReceiverLon: location.longitude,
    };
    const body = lines
      .filter(({ receiver }) => receiver.id === id)
      .map(({ text }) => text)
      .join('\n');
    expect((await send(`${url}/ingest`, { headers, body })).status).toBe(200);
  }
}

afterAll(() => server.stop());
beforeAll(async () => {
  server = await startServer(['--anonymous=none', '--requests-per-second=1000000']);
  url = server.url;
  await feed();
  const during = { from: new Date(startMs).toISOString(), to: new Date(startMs + 60_000).toISOString() };
  const page = '(during: $during, first: 1) { pageInfo { endCursor } nodes';
  const found = await apiAt(url).query(
    `query ($during: TimeRange!) {
      positions${page} { id address } } flights${page} { id } } messages${page} { id } }
      receivers(first: 1) { pageInfo { endCursor } }
    }`,
    { during },
  );
  known = { during, address: found.positions.nodes[0].address };

  const byName = { ...during, at: during.to, since: during.from, address: known.address, addresses: known.address };
  Object.assign(byName, { code: 'EBBR', squawks: '7000', callsignPrefix: 'A', first: 5, maxPoints: 5, resolution: 4 });
  Object.assign(byName, { latitude: 51, longitude: 4, south: 40, west: -20, north: 70, east: 30, radiusKm: 900 });
  Object.assign(byName, { intervalMs: 1000, lastOffset: 5, maxAltitudeFt: 50_000, name: 'unused', value: 'unused' });
  const byType = { ID: RECEIVERS[0].id, Boolean: false, DateTime: during.to, Int: 0, SafeInt: 0, Float: 0 };
  operations = everyOperation(schema, (name, type, field) => {
    if (name === 'address' && field.subscribe) return FOLLOWED;
    if (name === 'after')
      return (field.type.name?.endsWith('Connection') && found[field.name]?.pageInfo.endCursor) || null;
    return (name === 'id' ? found[`${field.name}s`]?.nodes?.[0].id : byName[name]) ?? byType[type];
  });
});

/** The text, and what each stretch of it that could be an id or a cursor says in base64 and in hex. */
function readable(response) {
  const text = JSON.stringify(response);
  const decode = (word) => ['base64url', 'hex'].map((encoding) => Buffer.from(word, encoding).toString('latin1'));
  return [text, ...(text.match(/[\w+/-]{12,}/g) ?? []).flatMap(decode)].join('\n');
}

const tokenOf = (role, name) => (role === 'nobody' ? null : tokenFor(role, { name, receiverId: 'own' }));
const connect = (token) => apiAt(url, { token }).socket({ lazy: false, retryAttempts: 0 });

/** The first answer to each subscription that has one. Those with no argument to narrow them must. */
async function subscribeToAll(role, subscriptions) {
  const answers = new Map();
  const clients = [];
  // As several callers, since one may hold only so many streams.
  for (let first = 0; first < subscriptions.length; first += LIMITS.messageStreamsPerCaller) {
    const client = connect(await tokenOf(role, `caller ${first}`));
    clients.push(client);
    for (const operation of subscriptions.slice(first, first + LIMITS.messageStreamsPerCaller)) {
      void firstResult(client, { query: operation.query }).then((answer) => answers.set(operation, answer));
    }
    // A socket answers in order, so every refusal is in once this is.
    await firstResult(client, { query: '{ __typename }' });
  }
  const plain = subscriptions.filter(({ name }) => name.split('.').length === 2);
  await until(() => feed().then(() => plain.every((operation) => answers.has(operation))), 'every stream to speak');
  const answered = subscriptions.map((operation) => ({ ...operation, response: answers.get(operation) ?? {} }));
  await Promise.all(clients.map((client) => client.dispose()));
  return answered;
}

async function walk(role, transport) {
  await feed();
  const token = await tokenOf(role);
  const client = connect(token);
  const headers = token ? { authorization: `Bearer ${token}` } : {};
  const post = async (body) => (await send(`${url}/graphql`, { headers, body })).json();
  const ask = (query) => (transport === 'HTTP' ? post({ query }) : firstResult(client, { query }));

  // The way to a type selects all its leaves, so asking for them singly shows something only where some are refused.
  const asked = operations.filter(
    ({ isLeaf, name }) => !(isLeaf && /AUDITOR|OPERATOR/.test(role)) || name.split('.').length > 2,
  );
  const of = (root) => asked.filter((operation) => operation.root === root);
  const inTurn = (list, limit) =>
    Promise.all(list.map(async (operation) => ({ ...operation, response: await limit(ask, operation.query) })));

  const answers = [...(await inTurn(of('query'), pLimit(8))), ...(await inTurn(of('mutation'), pLimit(1)))];
  await apiAt(url).query('mutation { resumeTransform { paused } }');
  if (transport === 'WebSocket') answers.push(...(await subscribeToAll(role, of('subscription'))));
  await client.dispose();
  return answers;
}

const namesOf = (answers, isPicked) => answers.filter(isPicked).map(({ name }) => name);
const isRefused = ({ response }) => /^(FORBIDDEN|UNAUTHENTICATED)$/.test(codeOf(response));
const valuesAt = (data, path) => path.reduce((values, key) => values.flatMap((value) => value?.[key] ?? []), [data]);

test('the walk has an operation for every field and argument of the schema', () => {
  const names = new Set(operations.map(({ name }) => name));
  const types = Object.values(schema.getTypeMap()).filter((type) => isObjectType(type) && !type.name.startsWith('__'));
  for (const type of types) {
    for (const field of Object.values(type.getFields())) {
      expect(names).toContain(`${type}.${field.name}`);
      const queries = operations
        .filter(({ name }) => name.startsWith(`${type}.${field.name}`))
        .map(({ query }) => query);
      for (const { name } of field.args) expect(queries.join()).toContain(`${name}: `);
    }
  }
});

describe.each(TRANSPORTS.map(([name]) => name))('over %s', (transport) => {
  test.each(Object.keys(MAY))('%s gets what the role allows, and nothing else', async (role) => {
    const answers = await walk(role, transport);
    expect(namesOf(answers, (answer) => isRefused(answer) === MAY[role](answer))).toEqual([]);
    expect(namesOf(answers, (answer) => isRefused(answer) && 'data' in answer.response)).toEqual([]);

    const failed = answers.filter(
      (answer) => answer.response.errors && !isRefused(answer) && !RIGHTLY_FAILING.test(answer.name),
    );
    expect(failed.map(({ name, response }) => `${name}: ${response.errors[0].message}`)).toEqual([]);

    const telling = namesOf(answers, ({ response }) => TELLTALES.test(readable(response)));
    if (/AUDITOR|OPERATOR/.test(role)) {
      expect(telling).toEqual(expect.arrayContaining(['Receiver.location', 'Message.headers']));
    } else {
      expect(telling).toEqual([]);
    }

    if (role === 'VIEWER') {
      const withData = namesOf(answers, ({ response, path }) => valuesAt(response.data, path).length > 0);
      const samples = [
        'AircraftState.id',
        'Position.id',
        'PositionEdge.cursor',
        'Flight.id',
        'FlightEdge.cursor',
        'Track.geoJson',
      ];
      expect(withData).toEqual(expect.arrayContaining(samples));
    }
  });
});

describe.each(TRANSPORTS)('over %s, a viewer', (_, ask) => {
  const asViewer = async (query, variables) => ask(url, await tokenFor('VIEWER'), { query, variables });

  test.each([
    ['an alias', '{ airspace: receivers { __typename } }'],
    [
      'a fragment on the interface',
      '{ airspace { states { ...R } } } fragment R on AircraftReport { provenance { __typename } }',
    ],
    ['a variable', 'query ($f: AircraftFilter) { airspace(filter: $f) { time } }', { f: { receiverIds: 'a' } }],
    [
      "a variable's default",
      'query ($by: TrafficDimension = RECEIVER, $d: TimeRange! = { from: "2024-01-01T00:00:00Z", to: "2024-01-02T00:00:00Z" }) { traffic(during: $d, by: $by) { time } }',
    ],
    ['a second mention of a skipped field', '{ receivers @skip(if: true) { __typename } receivers { __typename } }'],
  ])('cannot get round a guard by %s', async (_way, query, variables = {}) => {
    expect(codeOf(await asViewer(query, variables))).toBe('FORBIDDEN');
  });

  test('can share a query with auditors, by skipping what is theirs and leaving their filters null', async () => {
    const query = `query ($audit: Boolean!, $ids: [ID!]) {
      airspace(filter: { receiverIds: $ids }) { states { id ... @include(if: $audit) { provenance { __typename } } } }
    }`;
    expect((await asViewer(query, { audit: false, ids: null })).errors).toBeUndefined();
    expect(codeOf(await asViewer(query, { audit: true }))).toBe('FORBIDDEN');
  });

  test("cannot use an auditor's position id, which holds the receivers that were excluded", async () => {
    const { aircraft } = await apiAt(url).query(
      `query ($address: ID!, $during: TimeRange!) {
        aircraft(address: $address) { track(during: $during, excludeReceiverIds: ["telltale-shed"]) { positions { id } } }
      }`,
      known,
    );
    const [{ id }] = aircraft.track.positions;
    expect(readable(id)).toMatch(TELLTALES);
    expect(codeOf(await asViewer('query ($id: ID!) { position(id: $id) { time } }', { id }))).toBe('FORBIDDEN');
  });
});

test('nothing outside GraphQL names a receiver to a viewer', async () => {
  const headers = { authorization: `Bearer ${await tokenFor('VIEWER')}` };
  const texts = await Promise.all(
    ['metrics', 'readyz', 'healthz'].map(async (path) => (await fetch(`${url}/${path}`, { headers })).text()),
  );
  expect(texts[0]).toMatch(/^contrail_receivers_online 2$/m);
  expect(texts[0]).toMatch(/^contrail_messages_total{status="ACCEPTED"} [1-9]/m);
  expect(texts.join()).not.toMatch(TELLTALES);
});

test('whatever is added to the schema is closed to viewers', () => {
  const added = [
    'Query.nearestSite',
    'Flight.heardBy',
    'Query.flights(site:)',
    'FlightFilter.site',
    'Order.BY_SITE',
    'Flight.heard__by',
  ];
  expect(added.map((coordinate) => roleFor(coordinate))).toEqual(added.map(() => 'AUDITOR'));
  expect(roleFor('Mutation.dropEverything')).toBe('OPERATOR');
});
