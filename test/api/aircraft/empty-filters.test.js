import { sharedApi } from '../../support/api.js';
import { iso, line, range } from '../../support/sbs-lines.js';

const api = sharedApi();
const START_MS = Date.UTC(2022, 10, 17, 10);
const [WITH_CALLSIGN, WITHOUT_CALLSIGN] = ['A7E001', 'A7E002'];
const { from, to } = range(START_MS, START_MS + 60_000);
const DURING = `during: { from: "${from}", to: "${to}" }`;

beforeAll(() => {
  const lines = Array.from({ length: 30 }, (_, second) => {
    const timeMs = START_MS + 1000 * second;
    const position = { altitudeFt: 30_000, latitude: 10 + second / 1000, longitude: 20 };
    return [
      line(WITH_CALLSIGN, timeMs, { callsign: 'EMPTY1' }),
      line(WITH_CALLSIGN, timeMs, position),
      line(WITHOUT_CALLSIGN, timeMs, position),
    ];
  });
  return api.load({ receiver: 'empty-filters', lines: lines.flat() });
});

const FIELDS = {
  airspace: (filter) =>
    `airspace(at: "${iso(START_MS + 30_000)}", filter: { ${filter} }) { nodes: states { address } }`,
  positions: (filter) => `positions(${DURING}, filter: { ${filter} }) { nodes { address } }`,
  flights: (filter) => `flights(${DURING}, filter: { ${filter} }) { nodes { aircraft { address } } }`,
  messages: (filter) => `messages(${DURING}, filter: { ${filter} }) { nodes { address } }`,
};

async function findAddresses(field, filter) {
  const { nodes } = (await api.query(`{ ${FIELDS[field](filter)} }`))[field];
  return [...new Set(nodes.map((node) => (node.aircraft ?? node).address))].sort();
}

test.each(Object.keys(FIELDS))('%s ignores a null condition', async (field) => {
  expect(await findAddresses(field, 'addresses: null')).toEqual([WITH_CALLSIGN, WITHOUT_CALLSIGN]);
});

test.each(['airspace', 'positions', 'flights'])(
  '%s with a blank callsignPrefix matches only known callsigns',
  async (field) => {
    for (const prefix of ['', ' '])
      expect(await findAddresses(field, `callsignPrefix: "${prefix}"`)).toEqual([WITH_CALLSIGN]);
  },
);

test.each(Object.keys(FIELDS))('%s matches nothing with an empty list or an empty receiver id', async (field) => {
  const filters = ['addresses: []', 'receiverIds: []', 'receiverIds: [""]'];
  if (field === 'airspace' || field === 'positions') filters.push('squawks: []', 'squawks: [], emergency: false');
  for (const filter of filters) expect([filter, await findAddresses(field, filter)]).toEqual([filter, []]);
});

test.each(['addresses: [""]', 'squawks: [""]', 'area: { polygon: [] }'])('%s is rejected', async (filter) => {
  const { errors } = await api.request(`{ ${FIELDS.positions(filter)} }`);
  expect(errors).toMatchObject([{ extensions: { code: 'BAD_USER_INPUT' } }]);
});

test('traffic counts nothing for an empty list of receivers', async () => {
  const { traffic } = await api.query(`{ traffic(${DURING}, receiverIds: []) { messageCount } }`);
  expect(traffic).toEqual([{ messageCount: 0 }]);
});
