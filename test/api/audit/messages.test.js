import { sharedApi } from '../../support/api.js';

const api = sharedApi();
const during = { from: '2023-02-01T00:00:00Z', to: '2023-02-02T00:00:00Z' };
const line = (address, time, fields) => `MSG,3,1,1,${address},1,2023/02/01,${time},2023/02/01,${time},${fields}`;
const AT_ALTITUDE = ',30000,,,50.10000,4.10000,,,0,0,0,0';

const north = [
  line('AD0001', '10:00:00.000', AT_ALTITUDE),
  line('AD0001', '10:00:01.000', ',30025,,,50.10100,4.10000,,9999,0,0,0,0'),
  line('AD0001', '10:00:02.000', '').slice(0, 50),
  'MSG,7,1,1,000000,1,2023/02/01,10:00:03.000,2023/02/01,10:00:03.000,,,,,,,,,,,,',
  // Far more lines in one millisecond than a page holds.
  ...Array.from({ length: 150 }, (_, at) => line(`AD1${String(at).padStart(3, '0')}`, '10:01:00.000', AT_ALTITUDE)),
];
const south = north.slice(4, 60);

const MESSAGES = `query ($during: TimeRange!, $filter: MessageFilter, $order: Order! = OLDEST_FIRST, $first: Int! = 1000, $after: String) {
  messages(during: $during, filter: $filter, order: $order, first: $first, after: $after) {
    nodes { id time raw status receiver { id } logPosition { partition offset } }
    pageInfo { hasNextPage endCursor }
  }
}`;
const messages = (variables) => api.allNodes(MESSAGES, { during, ...variables }, (data) => data.messages);

beforeAll(() =>
  api.load({ receiver: 'audit-north', location: '50,4', lines: north }, { receiver: 'audit-south', lines: south }),
);

test('every line is one message, whatever its status', async () => {
  const all = await messages({ filter: { receiverIds: ['audit-north'] } });
  expect(all.map(({ raw }) => raw).sort()).toEqual([...north].sort());
  const rawWith = async (filter) => (await messages({ filter })).map(({ raw }) => raw);
  expect(await rawWith({ status: 'REJECTED' })).toEqual([north[2]]);
  expect(await rawWith({ status: 'IGNORED' })).toEqual([north[3]]);
  expect(await rawWith({ failedCheck: 'SQUAWK' })).toEqual([north[1]]);
  expect(await rawWith({ addresses: ['ad0001'] })).toEqual(north.slice(0, 2));
  expect(await rawWith({ addresses: [] })).toEqual([]);
});

test('pages equal the whole in both directions, also through a tied millisecond', async () => {
  const whole = await messages();
  expect(whole).toHaveLength(north.length + south.length);
  expect(await messages({ first: 37 })).toEqual(whole);
  expect(await messages({ first: 37, order: 'NEWEST_FIRST' })).toEqual(whole.toReversed());
});

test('a message shows its line, its headers, its checks and what it became', async () => {
  const [{ id }] = await messages({ filter: { failedCheck: 'SQUAWK' } });
  const { message } = await api.query(
    `query ($id: ID!) { message(id: $id) {
      id status time timeSource address altitudeFt squawk rangeKm rawBase64 receiverLocation { latitude longitude }
      headers { key value } checks { check passed detail } position { time latitude } verify { outcome differences }
    } }`,
    { id },
  );
  expect(message).toMatchObject({
    id,
    status: 'ACCEPTED',
    time: '2023-02-01T10:00:01.000Z',
    timeSource: 'DECLARED_ZONE',
    address: 'AD0001',
    altitudeFt: 30025,
    squawk: null,
    rangeKm: expect.closeTo(13.3, 0),
    rawBase64: btoa(north[1]),
    receiverLocation: { latitude: 50, longitude: 4 },
    position: { time: '2023-02-01T10:00:01.000Z', latitude: 50.101 },
    verify: { outcome: 'MATCHES', differences: [] },
  });
  expect(message.headers).toContainEqual({ key: 'ClientID', value: 'audit-north' });
  expect(message.checks).toContainEqual({ check: 'SQUAWK', passed: false, detail: expect.stringContaining('octal') });
  expect(message.checks).toContainEqual({ check: 'ALTITUDE', passed: true, detail: null });
  expect(message.checks).toContainEqual({ check: 'CALLSIGN', passed: null, detail: null });
});

test('every message is what its raw record gives', async () => {
  const query =
    'query ($during: TimeRange!) { messages(during: $during, first: 1000) { nodes { verify { outcome } } } }';
  const { nodes } = (await api.query(query, { during })).messages;
  expect(nodes.map(({ verify }) => verify.outcome)).toEqual(Array(north.length + south.length).fill('MATCHES'));
});

test('messagesAt gives what is stored for some offsets, page by page', async () => {
  const whole = await messages();
  const { partition } = whole.at(-1).logPosition;
  const wanted = whole
    .filter(({ logPosition }) => logPosition.partition === partition)
    .sort((a, b) => a.logPosition.offset - b.logPosition.offset);
  const [firstOffset, lastOffset] = [wanted[0], wanted.at(-1)].map(({ logPosition }) => logPosition.offset);
  const found = await api.allNodes(
    `query ($partition: Int!, $firstOffset: SafeInt!, $lastOffset: SafeInt!, $after: String) {
      messagesAt(partition: $partition, firstOffset: $firstOffset, lastOffset: $lastOffset, first: 20, after: $after) {
        nodes { id receiver { id } logPosition { offset } } pageInfo { hasNextPage endCursor }
      }
    }`,
    { partition, firstOffset, lastOffset },
    (data) => data.messagesAt,
  );
  // Other files' lines may lie between these.
  expect(found).toHaveLength(lastOffset - firstOffset + 1);
  const ours = found.filter(({ receiver }) => ['audit-north', 'audit-south'].includes(receiver.id));
  expect(ours.map(({ id }) => id)).toEqual(wanted.map(({ id }) => id));
});

test.each([
  ['{ message(id: "nonsense") { id } }', 'id'],
  ['{ messagesAt(partition: 0, firstOffset: 5, lastOffset: 4) { nodes { id } } }', 'lastOffset'],
  ['{ messagesAt(partition: 0, firstOffset: 0, lastOffset: 4, after: "x") { nodes { id } } }', 'after'],
  ['{ messages(during: { from: "2023-02-02T00:00:00Z", to: "2023-02-01T00:00:00Z" }) { nodes { id } } }', 'during'],
])('%s is refused, naming %s', async (query, name) => {
  const { errors } = await api.request(query);
  expect(errors).toMatchObject([
    { message: expect.stringContaining(`"${name}"`), extensions: { code: 'BAD_USER_INPUT' } },
  ]);
});
