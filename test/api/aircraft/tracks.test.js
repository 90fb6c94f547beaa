import { sharedApi } from '../../support/api.js';
import { iso, line, range } from '../../support/sbs-lines.js';

const api = sharedApi();
const START_MS = Date.UTC(2024, 4, 1, 10);
const at = (second) => START_MS + 1000 * second;
const during = range(at(0), at(7200));
const seconds = (from, to) => Array.from({ length: to - from }, (_, index) => from + index);

const [DOGLEG, PACIFIC, PARKED, CLUMPED, LONE] = ['A70001', 'A70002', 'A70003', 'A70004', 'A70005'];
const FLEET = seconds(0, 100).map((index) => (0xa71000 + index).toString(16).toUpperCase());

/** North for 100 s, then east, with nothing heard from 200 s to 290 s. */
const dogleg = [...seconds(0, 200), ...seconds(290, 300)].map((second) => ({
  second,
  place: {
    latitude: 50 + 0.001 * Math.min(second, 100),
    longitude: 4 + 0.001 * Math.max(0, second - 100),
    altitudeFt: 9000,
  },
}));

beforeAll(() =>
  api.load(
    {
      receiver: 'track-a',
      lines: [
        line(DOGLEG, at(-500), { callsign: 'EIN12' }),
        ...dogleg.filter(({ second }) => second !== 50).map(({ second, place }) => line(DOGLEG, at(second), place)),
        line(LONE, at(1), { latitude: 53, longitude: 4 }),
        line(PACIFIC, at(0), { latitude: 10, longitude: 179.99 }),
        line(PACIFIC, at(9), { latitude: 10, longitude: -179.99 }),
        line(PACIFIC, at(100), { latitude: 10, longitude: -179.8 }),
        ...seconds(0, 1800).map((half) => line(PARKED, at(2 * half), { latitude: 51, longitude: 4, onGround: true })),
        ...seconds(0, 3).map((index) => line(CLUMPED, at(0), { latitude: 52 + 0.001 * index, longitude: 4 })),
        ...FLEET.flatMap((address, index) => [
          line(address, at(60 * index), { callsign: `TST${index}` }),
          ...seconds(1, 11).map((second) =>
            line(address, at(60 * index + second), { latitude: 40 + second / 1000, longitude: 1 }),
          ),
        ]),
      ],
    },
    {
      receiver: 'track.b,"é"',
      lines: dogleg.slice(40, 60).map(({ second, place }) => line(DOGLEG, at(second + 0.1), place)),
    },
  ),
);

async function trackOf(address, selection, variables) {
  const query = `query ($address: ID!, $during: TimeRange!, $maxPoints: Int, $excluded: [ID!]) {
    aircraft(address: $address) { track(during: $during, maxPoints: $maxPoints, excludeReceiverIds: $excluded) { ${selection} } }
  }`;
  return (await api.query(query, { address, during, ...variables })).aircraft.track;
}

const positionById = async (id, selection) =>
  (await api.query(`query ($id: ID!) { position(id: $id) { ${selection} } }`, { id })).position;

test('an aircraft is found in either case, and one that was never heard is null', async () => {
  const data = await api.query(
    '{ a: aircraft(address: "a70001") { id address } b: aircraft(address: "~A70001") { id } }',
  );
  expect(data).toEqual({ a: { id: DOGLEG, address: DOGLEG }, b: null });
});

test('a track has each broadcast once, its distance and its gaps', async () => {
  const track = await trackOf(DOGLEG, 'positionCount distanceKm gaps { from to } positions { receiverCount }');
  expect(track).toMatchObject({ positionCount: 210, gaps: [range(at(199), at(290))] });
  expect(track.distanceKm).toBeCloseTo(11.12 + 14.19, 1);
  expect(track.positions.filter((position) => position.receiverCount === 2)).toHaveLength(19);
});

test('a range includes its start and not its end', async () => {
  const { positions } = await trackOf(DOGLEG, 'positions { time }', { during: range(at(10), at(12)) });
  expect(positions).toEqual([{ time: iso(at(10)) }, { time: iso(at(11)) }]);
});

test('a range with no positions gives an empty track', async () => {
  for (const empty of [range(at(5), at(5)), { from: '0001-01-01T00:00:00Z', to: '1960-01-01T00:00:00Z' }]) {
    const track = await trackOf(DOGLEG, 'positionCount distanceKm geoJson', { during: empty });
    expect(track).toEqual({ positionCount: 0, distanceKm: 0, geoJson: { type: 'FeatureCollection', features: [] } });
  }
});

test('a bearing is where to look from the point', async () => {
  const selection = `bearingDeg(from: { latitude: 54, longitude: 4 }) distanceKm(from: { latitude: 51, longitude: 364 })`;
  const { positions } = await trackOf(DOGLEG, `positions { ${selection} }`, { during: range(at(0), at(1)) });
  expect(positions).toEqual([{ bearingDeg: 180, distanceKm: expect.closeTo(111.2, 1) }]);
});

test.each([
  ['during', 'positionCount', { during: range(at(1), at(0)) }],
  ['maxPoints', 'positionCount', { maxPoints: 1 }],
  ['from.latitude', 'positions { bearingDeg(from: { latitude: -91, longitude: 0 }) }', {}],
])('a bad %s is refused by name', async (name, selection, variables) => {
  const [error] = await trackOf(DOGLEG, selection, variables).catch(({ message }) => JSON.parse(message));
  expect(error).toMatchObject({
    message: expect.stringContaining(`"${name}"`),
    extensions: { code: 'BAD_USER_INPUT' },
  });
});

test('a callsign from before the range lasts for ten minutes', async () => {
  const { positions } = await trackOf(DOGLEG, 'positions { callsign }', { during: range(at(99), at(101)) });
  expect(positions).toEqual([{ callsign: 'EIN12' }, { callsign: null }]);
});

test('maxPoints keeps the ends, the gap and the corner, and changes no measure', async () => {
  const measures = 'positionCount distanceKm gaps { from to }';
  const { positions, ...thinned } = await trackOf(DOGLEG, `${measures} positions { time }`, { maxPoints: 5 });
  expect(positions.map((position) => position.time)).toEqual([0, 100, 199, 290, 299].map(at).map(iso));
  expect(thinned).toEqual(await trackOf(DOGLEG, measures));
});

test('GeoJSON is cut at gaps and at the antimeridian', async () => {
  const { geoJson } = await trackOf(PACIFIC, 'geoJson');
  expect(geoJson.features.map(({ geometry }) => `${geometry.type} ${JSON.stringify(geometry.coordinates)}`)).toEqual([
    'LineString [[179.99,10],[180,10]]',
    'LineString [[-180,10],[-179.99,10]]',
    'Point [-179.8,10]',
  ]);
  expect(geoJson.features[0]).toMatchObject({
    type: 'Feature',
    properties: { address: PACIFIC, ...range(at(0), at(9)) },
  });
});

test('a box from 179 to -179 finds both sides of the antimeridian', async () => {
  const { positions } = await api.query(
    `query ($during: TimeRange!) {
      positions(during: $during, filter: { area: { box: { south: 9, west: 179, north: 11, east: -179 } } }) { nodes { longitude } }
    }`,
    { during },
  );
  expect(positions.nodes.map((node) => node.longitude)).toEqual([179.99, -179.99, -179.8]);
});

test('a parked aircraft has no gap, and the same positions on any page', async () => {
  const track = await trackOf(PARKED, 'gaps { from } positions { id }');
  const paged = await api.allNodes(
    `query ($during: TimeRange!, $after: String) {
      positions(during: $during, filter: { addresses: ["${PARKED}"] }, first: 47, after: $after) {
        nodes { id } pageInfo { hasNextPage endCursor }
      }
    }`,
    { during },
    (data) => data.positions,
  );
  expect([track.gaps, paged.length]).toEqual([[], 360]);
  expect(paged).toEqual(track.positions);
});

test('positions in one millisecond each have an id that finds them', async () => {
  const { positions } = await trackOf(CLUMPED, 'positions { id latitude }');
  expect(positions.map((position) => position.latitude)).toEqual([52, 52.001, 52.002]);
  for (const position of positions) expect(await positionById(position.id, 'id latitude')).toEqual(position);
});

test('an excluded receiver is left out, also when the position is asked for by its id', async () => {
  const near = { during: range(at(49), at(52)) };
  const selection = 'positions { id time receiverCount }';
  const all = await trackOf(DOGLEG, selection, near);
  const without = await trackOf(DOGLEG, selection, { ...near, excluded: ['track.b,"é"'] });
  expect([all, without].map(({ positions }) => positions.map((one) => one.receiverCount))).toEqual([
    [2, 1, 2],
    [1, 1],
  ]);
  const [first] = without.positions;
  expect(first.id).not.toBe(all.positions[0].id);
  expect(await positionById(first.id, 'id time receiverCount')).toEqual(first);
  const { errors } = await api.as(null).request('query ($id: ID!) { position(id: $id) { time } }', { id: first.id });
  expect(errors[0].extensions.code).toMatch(/^(UNAUTHENTICATED|FORBIDDEN)$/);
});

test('an id outlives the late arrival of an earlier copy', async () => {
  const { positions } = await trackOf(LONE, 'positions { id }');
  await api.load({ receiver: 'track-late', lines: [line(LONE, at(0), { latitude: 53, longitude: 4 })] });
  expect(await positionById(positions[0].id, 'time receiverCount')).toEqual({ time: iso(at(0)), receiverCount: 2 });
});

test('a hundred aircraft with their tracks take as many SQL calls as two', async () => {
  const ask = async (addresses) => {
    const fields = addresses.map((address) => `a${address}: aircraft(address: "${address}") { ...Trail }`);
    const query = `query ($during: TimeRange!) { ${fields.join(' ')} }
      fragment Trail on Aircraft { track(during: $during) { positions { latitude callsign } } }`;
    return api.request(query, { during }, { sql: true });
  };
  const [few, many] = [await ask(FLEET.slice(0, 2)), await ask(FLEET)];
  expect(Object.values(many.data).map(({ track }) => [track.positions.length, track.positions[9].callsign])).toEqual(
    FLEET.map((_, index) => [10, `TST${index}`]),
  );
  expect([few.extensions.sql.length, many.extensions.sql.length]).toEqual([3, 3]);
});

test('positions scattered over aircraft and hours are read together', async () => {
  const selection = 'id callsign latitude';
  const { positions } = await api.query(
    `query ($during: TimeRange!, $fleet: [ID!]) { positions(during: $during, filter: { addresses: $fleet }) { nodes { ${selection} } } }`,
    { during, fleet: FLEET },
  );
  const some = positions.nodes.filter((_, index) => index % 7 === 0);
  const fields = some.map(({ id }, index) => `p${index}: position(id: "${id}") { ...P }`);
  const { data, extensions } = await api.request(
    `{ ${fields.join(' ')} } fragment P on Position { ${selection} }`,
    {},
    { sql: true },
  );
  expect(Object.values(data)).toEqual(some);
  expect([some.length, extensions.sql.length]).toEqual([143, 2]);
});

test("a track's line reads only the position rows, and none of their other columns", async () => {
  const query = `query ($during: TimeRange!) { aircraft(address: "${FLEET[0]}") { track(during: $during) { geoJson } } }`;
  const [, ...reads] = (await api.request(query, { during }, { sql: true })).extensions.sql;
  expect(reads.map((read) => read.rowCount)).toEqual([10]);
  expect(reads[0].sql).not.toMatch(/callsign|altitude|"raw"/);
});
