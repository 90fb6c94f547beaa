import { CORK, DUBLIN, GROUND, inOrder, scenarioOn, SHANNON } from '../flights/scenario.js';
import { sharedApi } from '../support/api.js';

const api = sharedApi();
const { at, during, fly, say } = scenarioOn('2024-03-01');
const MIDLANDS = [53.0, -7.6];

const cruise = (address, callsign, from, to, fromLongitude, toLongitude, feet = 35_000) =>
  fly(address, callsign, [from, [50, fromLongitude], feet], [to, [50, toLongitude], feet]);
const stray = (address, time, callsign) => say(address, time, 6, `${callsign},,,,,,,1234,0,0,0,0`);
const flight = (callsign, firstSeen, lastSeen, more) => ({
  callsign,
  firstSeen: at(firstSeen),
  ...(lastSeen && { lastSeen: at(lastSeen) }),
  ...more,
});
const between = (origin, destination) => ({
  origin: origin && { icao: origin },
  destination: destination && { icao: destination },
});

/** Each is a sentence, the lines of an aircraft, and its flights, oldest first. */
const CASES = [
  [
    'a flight from stand to stand has its airports, its take-off, its landing and its height',
    (it) =>
      fly(
        it,
        'EIN12',
        ['09:00', DUBLIN, GROUND],
        ['09:05', DUBLIN, GROUND],
        ['09:23', MIDLANDS, 18_000],
        ['09:41', SHANNON, GROUND],
        ['09:45', SHANNON, GROUND],
      ),
    [
      flight('EIN12', '09:00', '09:45', {
        ...between('EIDW', 'EINN'),
        takeoffAt: at('09:05'),
        landedAt: at('09:41'),
        maxAltitudeFt: 18_000,
        inProgress: false,
      }),
    ],
  ],
  [
    'a stray callsign changes nothing, also as the last line of a bucket, and also twice',
    (it) => [
      ...cruise(it, 'EIN12', '10:00', '10:30', -20, -15),
      stray(it, '10:04:05', 'EIN99'),
      ...['10:09:59', '10:19:59'].flatMap((time) => Array(3).fill(stray(it, time, 'EIN99'))),
    ],
    [flight('EIN12', '10:00', '10:30')],
  ],
  [
    "a transponder that wakes with the last leg's callsign starts the new flight",
    (it) => [
      ...cruise(it, 'EIN12', '09:40', '10:00', -20, -17),
      ...['11:20:00', '11:20:04', '11:20:08'].map((time) => say(it, time, 1, 'EIN12   ,,,,,,,,,,,')),
      ...cruise(it, 'EIN13', '11:20:10', '11:40', -17, -20),
    ],
    [flight('EIN12', '09:40', '10:00'), flight('EIN13', '11:20', '11:40')],
  ],
  [
    'so does one that wakes after a silence too short to end a flight',
    (it) => [
      ...fly(it, 'EIN12', ['09:50', MIDLANDS, 9000], ['10:05', SHANNON, GROUND], ['10:08', SHANNON, GROUND]),
      ...fly(it, 'EIN12', ['10:20', SHANNON, GROUND], ['10:20:10', SHANNON, GROUND]),
      ...fly(it, 'EIN13', ['10:20:20', SHANNON, GROUND], ['10:25', SHANNON, GROUND], ['10:40', MIDLANDS, 9000]),
    ],
    [
      flight('EIN12', '09:50', '10:08', between(null, 'EINN')),
      flight('EIN13', '10:20', '10:40', between('EINN', null)),
    ],
  ],
  [
    'a 40-minute hole in cruise is a gap in one flight',
    (it) => [...cruise(it, 'EIN12', '10:00', '10:10', -30, -28), ...cruise(it, 'EIN12', '10:50', '11:00', -20, -18)],
    [flight('EIN12', '10:00', '11:00', { track: { gaps: [during('10:10', '10:50')] } })],
  ],
  [
    'so is an ocean',
    (it) => [...cruise(it, 'EIN105', '06:00', '06:10', -10, -12), ...cruise(it, 'EIN105', '12:00', '12:10', -60, -62)],
    [flight('EIN105', '06:00', '12:10')],
  ],
  [
    'an aircraft that comes back where it went silent has landed meanwhile',
    (it) => [...cruise(it, 'EIABC', '10:00', '10:10', -30, -28), ...cruise(it, 'EIABC', '11:30', '11:40', -28, -30)],
    [flight('EIABC', '10:00', '10:10'), flight('EIABC', '11:30', '11:40')],
  ],
  [
    'a turnaround splits legs that share a callsign',
    (it) =>
      fly(
        it,
        'EIABC',
        ['10:00', MIDLANDS, 6000],
        ['10:22', SHANNON, GROUND],
        ['10:44', SHANNON, GROUND],
        ['11:00', [52.3, -8.7], 4000],
        ['11:15', CORK, GROUND],
        ['11:17', CORK, GROUND],
      ),
    [
      flight('EIABC', '10:00', '10:29:50', { ...between(null, 'EINN'), landedAt: at('10:22'), maxAltitudeFt: 6000 }),
      flight('EIABC', '10:30', '11:17', { ...between('EINN', 'EICK'), takeoffAt: at('10:44'), maxAltitudeFt: 4000 }),
    ],
  ],
  [
    'a touch-and-go does not',
    (it) =>
      fly(
        it,
        'EIABC',
        ['10:00', MIDLANDS, 6000],
        ['10:22', SHANNON, GROUND],
        ['10:23', SHANNON, GROUND],
        ['10:45', MIDLANDS, 6000],
      ),
    [flight('EIABC', '10:00', '10:45', { ...between(null, null), takeoffAt: null, landedAt: null })],
  ],
  [
    'stray ground flags in the air, and airborne flags on the ground, are no landings',
    (it) => [
      ...fly(it, 'EIN12', ['10:00', MIDLANDS, 9000], ['10:20', SHANNON, GROUND], ['10:50', SHANNON, GROUND]),
      ...[1, 2, 3, 7, 8, 9].map((minute) => say(it, `10:0${minute}:05`, 8, ',,,,,,,,,,,-1')),
      ...[1, 2, 3, 7, 8, 9].map((minute) => say(it, `10:3${minute}:05`, 8, ',,,,,,,,,,,0')),
    ],
    [flight('EIN12', '10:00', '10:50', { landedAt: at('10:20') })],
  ],
  [
    'a callsign that lasts splits a flight in the air',
    (it) => [...cruise(it, 'EIN12', '10:00', '10:14:50', -30, -28), ...cruise(it, 'EIN13', '10:15', '10:30', -28, -26)],
    [flight('EIN12', '10:00', '10:14:50'), flight('EIN13', '10:15', '10:30')],
  ],
  [
    'a flight needs neither a position nor a callsign',
    (it) => fly(it, null, ['10:00', null, 30_000], ['10:20', null, 31_000]),
    [flight(null, '10:00', '10:20', { lastPosition: null, maxAltitudeFt: 31_000 })],
  ],
  [
    'a flight that is lost on its final approach has a destination but no landing',
    (it) => fly(it, 'EIN12', ['10:00', MIDLANDS, 12_000], ['10:15', [52.72, -8.88], 700]),
    [flight('EIN12', '10:00', '10:15', { ...between(null, 'EINN'), landedAt: null })],
  ],
  [
    'one that has only just taken off has an origin and no destination',
    (it) => fly(it, 'EIN12', ['10:00', CORK, GROUND], ['10:05', CORK, GROUND], ['10:05:40', [51.86, -8.49], 1200]),
    [flight('EIN12', '10:00', '10:05:40', between('EICK', null))],
  ],
  [
    'flying over two airports makes them neither origin nor destination',
    (it) => fly(it, 'EIN12', ['10:00', DUBLIN, 3000], ['10:15', MIDLANDS, 9000], ['10:30', SHANNON, 3000]),
    [flight('EIN12', '10:00', '10:30', between(null, null))],
  ],
  [
    'a transponder that is never off is cut at midnight',
    (it) => Array.from({ length: 50 * 12 }, (_, step) => say(it, `02:${step * 5}`, 1, 'BEACON  ,,,,,,,,,,,')),
    [flight('BEACON', '02:00', '23:55'), flight('BEACON', '24:00', '47:55'), flight('BEACON', '48:00', '51:55')],
  ],
].map(([title, linesOf, expected], index) => {
  const address = `D100${String(index).padStart(2, '0')}`;
  return { title, address, lines: linesOf(address), expected };
});

const FIELDS = `id aircraft { address } callsign firstSeen lastSeen inProgress takeoffAt landedAt maxAltitudeFt
  origin { icao } destination { icao }`;
const ADDRESSES = CASES.map(({ address }) => address);

async function flightsOf(addresses, range, fields = FIELDS) {
  const query = `query ($during: TimeRange!, $addresses: [ID!]) {
    flights(during: $during, filter: { addresses: $addresses }) { nodes { ${fields} } }
  }`;
  return (await api.query(query, { during: range, addresses })).flights.nodes.reverse();
}

const today = scenarioOn(new Date(Date.now() - 10 * 60_000).toISOString());
const climbing = today.fly(
  'D10301',
  'EIN12',
  ['0:00', DUBLIN, GROUND],
  ['0:02', DUBLIN, GROUND],
  ['0:10', MIDLANDS, 9000],
);
let all;

beforeAll(async () => {
  const lines = inOrder([
    ...CASES.flatMap((one) => one.lines),
    ...['D10101', 'D10102'].flatMap((it) => cruise(it, '00000000', '10:00', '10:10', -30, -28)),
    ...cruise('D10201', 'EIN12', '10:20', '10:30', -26, -24),
    ...climbing.slice(0, 60),
  ]);
  await api.load({ receiver: 'flight-rules', lines });
  all = await flightsOf(
    ADDRESSES,
    during('00:00', '72:00'),
    `${FIELDS} lastPosition { time } track { gaps { from to } }`,
  );
});

test.each(CASES)('$title', ({ address, expected }) => {
  expect(all.filter(({ aircraft }) => aircraft.address === address)).toMatchObject(expected);
});

test('two aircraft that both send 00000000 make two flights', async () => {
  const flights = await flightsOf(['D10101', 'D10102'], during('10:00', '11:00'));
  expect(flights.map(({ aircraft }) => aircraft.address)).toEqual(['D10102', 'D10101']);
});

test.each(['06:05', '09:00', '10:21', '10:40', '46:00'])(
  'a second at %s gives the flights then under way, whole, even in a hole',
  async (time) => {
    const underWay = all.filter(({ firstSeen, lastSeen }) => firstSeen <= at(time) && lastSeen >= at(time));
    expect(underWay.length).toBeGreaterThan(0);
    expect(underWay).toMatchObject(await flightsOf(ADDRESSES, during(time, `${time}:01`)));
  },
);

describe('when more lines arrive', () => {
  const look = async () => ({
    joined: await flightsOf(['D10201'], during('10:00', '11:00')),
    ...(await api.query('{ aircraft(address: "D10301") { latestFlight { id inProgress lastSeen origin { iata } } } }')),
  });
  let before;
  let after;

  beforeAll(async () => {
    before = await look();
    const earlier = cruise('D10201', 'EIN12', '10:00', '10:10', -30, -28);
    await api.load({ receiver: 'flight-late', lines: [...earlier, ...climbing.slice(60)] });
    after = await look();
  });

  test('an id that they have changed gives the flight that it became part of', async () => {
    const [{ id }] = before.joined;
    const { flight: found } = await api.query(
      'query ($id: ID!) { flight(id: $id) { id firstSeen receivers { id } } }',
      { id },
    );
    expect(after.joined).toHaveLength(1);
    expect(found.id).not.toBe(id);
    expect(found).toEqual({
      id: after.joined[0].id,
      firstSeen: at('10:00'),
      receivers: [{ id: 'flight-late' }, { id: 'flight-rules' }],
    });
  });

  test('a flight in the air goes on under the same id', () => {
    expect(before.aircraft.latestFlight).toMatchObject({ inProgress: true, origin: { iata: 'DUB' } });
    expect(after.aircraft.latestFlight).toEqual({ ...before.aircraft.latestFlight, lastSeen: today.at('0:10') });
  });
});

test('an airport is found by either code, in either case', async () => {
  const data = await api.query(`{
    icao: airport(code: "eidw") { id icao iata name elevationFt location { latitude longitude } }
    iata: airport(code: "DUB") { id }
    none: airport(code: "ZZZZ") { id }
  }`);
  const location = { latitude: expect.closeTo(53.42, 1), longitude: expect.closeTo(-6.27, 1) };
  expect(data).toEqual({
    icao: { id: 'EIDW', icao: 'EIDW', iata: 'DUB', name: 'Dublin Airport', elevationFt: 242, location },
    iata: { id: 'EIDW' },
    none: null,
  });
});

const DAY = `during: { from: "${at('00:00')}", to: "${at('24:00')}" }`;
const REVERSED = `during: { from: "${at('24:00')}", to: "${at('00:00')}" }`;

test.each([
  ['during', `flights(${REVERSED}) { nodes { id } }`],
  ['during', `airport(code: "DUB") { arrivals(${REVERSED}) { nodes { id } } }`],
  ['during', `aircraft(address: "D10000") { flights(${REVERSED}) { nodes { id } } }`],
  ['first', `flights(${DAY}, first: -1) { nodes { id } }`],
  ['after', `flights(${DAY}, after: "nonsense") { nodes { id } }`],
  ['filter.addresses', `flights(${DAY}, filter: { addresses: ["EIN12"] }) { nodes { id } }`],
  [
    'filter.area.box.north',
    `flights(${DAY}, filter: { area: { box: { south: 0, west: 0, north: 91, east: 1 } } }) { nodes { id } }`,
  ],
  ['id', 'flight(id: "nonsense") { id }'],
  ['code', 'airport(code: "Dublin Airport") { id }'],
])('a bad %s is refused by name', async (name, selection) => {
  const { errors } = await api.request(`{ ${selection} }`);
  expect(errors).toMatchObject([
    { message: expect.stringContaining(`"${name}"`), extensions: { code: 'BAD_USER_INPUT' } },
  ]);
});

test('a page of over 1,000 flights is refused, not cut short', async () => {
  const { errors } = await api.request(`{ flights(${DAY}, first: 1001) { nodes { id } } }`);
  expect(errors).toMatchObject([{ extensions: { code: 'LIMIT_EXCEEDED' } }]);
});
