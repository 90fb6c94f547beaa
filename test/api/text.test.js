import { buildSchema } from '../../resolvers/schema.js';
import { everyOperation } from '../server/every-operation.js';
import { sharedApi } from '../support/api.js';
import { OPERATOR_TOKEN } from '../support/contrail.js';

const TEXTS = [
  '\uFEFFafter a byte order mark',
  `o'brien "quoted" \`ticked\``,
  `x'); DROP TABLE messages; -- ? $1`,
  `' OR '1'='1`,
  'text%',
  'text_',
  'texts',
  'back\\slash\\',
  '<img src=x onerror=alert(1)>&amp;',
  'Zürich 東京 ঢাকা 🛩',
  '["a","b"]',
  '__proto__',
  'null',
  '007',
];

const api = sharedApi();
const addressOf = (text) => `5E00${TEXTS.indexOf(text).toString(16).toUpperCase().padStart(2, '0')}`;
const during = { from: new Date(Date.now() - 600_000).toISOString(), to: new Date(Date.now() + 600_000).toISOString() };

beforeAll(async () => {
  for (const text of TEXTS) {
    // A header's value is bytes, which `fetch` takes as Latin-1.
    const bytes = Buffer.from(text).toString('latin1');
    const response = await fetch(`${api.url}/ingest`, {
      method: 'POST',
      headers: {
        authorization: `Bearer ${OPERATOR_TOKEN}`,
        ClientID: bytes,
        ClientTimezone: bytes,
        ReceiverLat: bytes,
      },
      body: [
        `MSG,1,1,1,${addressOf(text)},1,,,,,TEXT1,,,,,,,,,,,`,
        `MSG,3,1,1,${addressOf(text)},1,,,,,,30000,,,70.5,100.5,,,0,0,0,0`,
        text,
      ].join('\n'),
    });
    expect(response.status).toBe(200);
  }
  await api.settled();
});

test.each(TEXTS)('%s comes back as the same text, and as a filter matches only itself', async (text) => {
  const data = await api.query(
    `query ($id: ID!, $address: ID!, $during: TimeRange!) {
      receiver(id: $id) { id stats(during: $during) { messageCount } }
      messages(during: $during, filter: { receiverIds: [$id] }) { nodes { raw receiver { id } headers { key value } } }
      traffic(during: $during, by: RECEIVER, receiverIds: [$id]) { receiver { id } messageCount }
      positions(during: $during, filter: { receiverIds: [$id] }) { nodes { address } }
      flights(during: $during, filter: { receiverIds: [$id] }) { nodes { receivers { id } } }
      impact(during: $during, receiverIds: [$id]) { messageCount }
      aircraft(address: $address) {
        with: track(during: $during) { positionCount }
        without: track(during: $during, excludeReceiverIds: [$id]) { positionCount }
      }
    }`,
    { id: text, address: addressOf(text), during },
  );
  const receiver = { id: text };
  const headers = ['ClientID', 'ClientTimezone', 'ReceiverLat'].map((key) => ({ key, value: text }));

  expect(data.receiver).toEqual({ id: text, stats: { messageCount: 3 } });
  expect(data.messages.nodes).toHaveLength(3);
  // At the start of a body, a byte order mark is no part of the line.
  const raw = text.replace(/^\uFEFF/, '');
  expect(data.messages.nodes).toContainEqual({ raw, receiver, headers: expect.arrayContaining(headers) });
  expect(data.traffic).toEqual([{ receiver, messageCount: 2 }]);
  expect(data.positions.nodes).toEqual([{ address: addressOf(text) }]);
  expect(data.flights.nodes).toEqual([{ receivers: [receiver] }]);
  expect(data.impact.messageCount).toBe(3);
  expect(data.aircraft).toEqual({ with: { positionCount: 1 }, without: { positionCount: 0 } });
});

test('paging through the receivers gives each of these ids once', async () => {
  const query =
    'query ($after: String) { receivers(first: 7, after: $after) { nodes { id } pageInfo { hasNextPage endCursor } } }';
  const ids = (await api.allNodes(query, {}, (data) => data.receivers)).map(({ id }) => id);
  expect(ids.filter((id) => TEXTS.includes(id)).sort()).toEqual([...TEXTS].sort());
});

test.each([
  ['TEXT', 1],
  ['%', 0],
  ['T_XT', 0],
  ['T.XT', 0],
  ["' OR ''='", 0],
])('the callsign prefix %s is no pattern', async (callsignPrefix, count) => {
  const filter = { callsignPrefix, addresses: [addressOf(TEXTS[0])] };
  const { data, errors } = await api.request(
    `query ($during: TimeRange!, $aircraft: AircraftFilter, $flight: FlightFilter) {
      positions(during: $during, filter: $aircraft) { nodes { address } }
      flights(during: $during, filter: $flight) { nodes { callsign } }
    }`,
    { during, aircraft: filter, flight: filter },
  );
  expect(errors).toBeUndefined();
  expect([data.positions.nodes.length, data.flights.nodes.length]).toEqual([count, count]);
});

test('every string argument in the schema takes such text as text, or refuses it as bad input', async () => {
  const address = addressOf(TEXTS[0]);
  const { flights } = await api.query(
    'query ($during: TimeRange!, $address: ID!) { flights(during: $during, filter: { addresses: [$address] }) { nodes { id } } }',
    { during, address },
  );
  const samples = {
    ...during,
    address,
    code: 'EBBR',
    receiverIds: TEXTS[0],
    'flight.id': flights.nodes[0].id,
    'receiver.id': TEXTS[0],
  };
  const sample = (name, type, field) =>
    samples[`${field.name}.${name}`] ?? samples[name] ?? (/Int|Float/.test(type) ? 0 : null);

  const schema = buildSchema();
  const targets = new Set();
  everyOperation(schema, (name, type) => /^(ID|String)$/.test(type) && targets.add(name));
  expect([...targets]).toEqual(expect.arrayContaining(['callsignPrefix', 'receiverIds', 'after', 'code', 'id']));

  const text = `${TEXTS[1]}%_\\"<b>東京\u0000`;
  for (const target of targets) {
    const operations = everyOperation(schema, (name, ...rest) => (name === target ? text : sample(name, ...rest)));
    const holding = operations.filter(({ root, query }) => root === 'query' && query.includes('DROP'));
    // Where the text is in the way to a field, one field below it stands for all.
    const byWay = new Map(holding.toReversed().map(({ query }) => [query.slice(0, query.indexOf('DROP')), query]));
    for (const query of byWay.values()) {
      const { errors = [] } = await api.request(query);
      const failures = errors.filter(({ extensions }) => extensions.code !== 'BAD_USER_INPUT');
      expect({ query, failures }).toEqual({ query, failures: [] });
    }
  }
});
