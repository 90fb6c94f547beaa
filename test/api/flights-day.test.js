import { Simulation } from '../../ingest/simulator/simulation.js';
import { boxArea, circleArea } from '../../src/model/area.js';
import { stitchFlights } from '../../src/model/flights/stitch-flights.js';
import { summarize } from '../flights/summarize.js';
import { Truth } from '../flights/truth.js';
import { sharedApi } from '../support/api.js';

const api = sharedApi();
const startMs = Date.parse('2024-03-06');
const iso = (timeMs) => (timeMs === null ? null : new Date(timeMs).toISOString());
const hours = (from, to) => ({ from: iso(startMs + from * 3_600_000), to: iso(startMs + to * 3_600_000) });
const DAY = hours(-1, 25);
const AFTERNOON = hours(12.25, 16.75);

const RECEIVERS = ['flights-a', 'flights-b', 'flights-c'];
const simulation = new Simulation({
  seed: Number(process.env.TEST_SEED ?? 20_240_306),
  startMs,
  aircraftCount: 5,
  receivers: RECEIVERS.map((id) => ({ id })),
  rate: 0.001,
  firstAddress: 0xd1_10_01,
});
const truth = new Truth();
let lines;
/** Every flight of the day, from one page. */
let all;

const FIELDS = `id aircraft { address } callsign firstSeen lastSeen takeoffAt landedAt maxAltitudeFt
  origin { icao } destination { icao } receivers { id }`;
const PAGE = 'nodes { id } pageInfo { hasNextPage endCursor }';
const FLIGHTS = `query ($during: TimeRange!, $filter: FlightFilter, $first: Int!, $after: String) {
  flights(during: $during, filter: $filter, first: $first, after: $after) { ${PAGE} }
}`;
const ids = (flights) => flights.map((flight) => flight.id);
const found = async (during, filter, first = 15) =>
  ids(await api.allNodes(FLIGHTS, { during, filter, first }, (data) => data.flights));
const overlapping = ({ from, to }) => all.filter((flight) => flight.firstSeen < to && flight.lastSeen >= from);
const holds = (flight, address, time) =>
  flight.aircraft.address === address && flight.firstSeen <= time && time <= flight.lastSeen;

/** The ids of a part of the day's flights that is neither none nor all, so that a filter has something to get wrong. */
function some(flights) {
  expect(flights.length).toBeGreaterThan(0);
  expect(flights.length).toBeLessThan(all.length);
  return ids(flights);
}

beforeAll(async () => {
  lines = [...simulation.batches({ fromMs: startMs, toMs: startMs + 86_400_000 })].flatMap((batch) => batch.lines);
  truth.hear(lines);
  const byReceiver = Map.groupBy(lines, (line) => line.receiver.id);
  await api.load(...[...byReceiver].map(([receiver, own]) => ({ receiver, lines: own.map((line) => line.text) })));
  const query = `query ($during: TimeRange!) { flights(during: $during, first: 1000) { nodes { ${FIELDS} } } }`;
  all = (await api.query(query, { during: DAY })).flights.nodes;
});

test("99% of a simulated day's flights match the truth one to one, and no airport is wrong", () => {
  const verdict = truth.judge(
    all.map((flight) => ({
      ...flight,
      address: flight.aircraft.address,
      fromMs: Date.parse(flight.firstSeen),
      lastSeenMs: Date.parse(flight.lastSeen),
    })),
  );
  expect(verdict.matched.length).toBeGreaterThan(60);
  expect(verdict.matchedShare).toBeGreaterThanOrEqual(0.99);
  expect(verdict.airportCount).toBeGreaterThan(30);
  expect(verdict.wrongAirports).toEqual([]);
});

test('flights from Presence are the flights of the message table', async () => {
  const address = 'D11001';
  const query = `query ($during: TimeRange!, $after: String) {
    messages(during: $during, filter: { addresses: ["${address}"] }, first: 1000, after: $after) {
      nodes { status address time callsign onGround latitude longitude altitudeFt checks { check passed } }
      pageInfo { hasNextPage endCursor }
    }
  }`;
  const messages = (await api.allNodes(query, { during: DAY }, (data) => data.messages)).map((message) => ({
    ...message,
    timeMs: Date.parse(message.time),
    confirmed: message.checks.some(({ check, passed }) => check === 'CONTINUITY' && passed),
  }));
  const expected = stitchFlights(summarize(messages)).map((flight) => ({
    callsign: flight.callsign,
    firstSeen: iso(flight.fromMs),
    lastSeen: iso(flight.lastSeenMs),
    takeoffAt: iso(flight.takeoffMs),
    landedAt: iso(flight.landingMs),
    maxAltitudeFt: flight.maxAltitudeFt,
    origin: flight.origin && { icao: flight.origin.icao },
    destination: flight.destination && { icao: flight.destination.icao },
  }));
  expect(expected.length).toBeGreaterThan(5);
  expect(all.filter((flight) => flight.aircraft.address === address).reverse()).toMatchObject(expected);
});

test('flights come newest first, and pages of them equal the whole', async () => {
  const starts = all.map((flight) => flight.firstSeen);
  expect(starts).toEqual(starts.toSorted().reverse());
  expect(await found(DAY)).toEqual(ids(all));
  expect(await found(AFTERNOON, null, 4)).toEqual(some(overlapping(AFTERNOON)));
});

test('a range of many empty years finds them', async () => {
  const addresses = ['D11002'];
  expect(await found({ from: '2001-01-01T00:00:00Z', to: '2099-01-01T00:00:00Z' }, { addresses })).toEqual(
    some(all.filter((flight) => flight.aircraft.address === addresses[0])),
  );
});

test('a filter takes a callsign prefix in either case, and its conditions hold together', async () => {
  const { callsign, aircraft } = overlapping(AFTERNOON).find((flight) => flight.callsign);
  const prefix = callsign.slice(0, 3);
  const named = overlapping(AFTERNOON).filter((flight) => flight.callsign?.startsWith(prefix));
  expect(await found(AFTERNOON, { callsignPrefix: prefix.toLowerCase() })).toEqual(some(named));
  expect(await found(AFTERNOON, { callsignPrefix: prefix, addresses: [aircraft.address] })).toEqual(
    some(named.filter((flight) => flight.aircraft.address === aircraft.address)),
  );
  expect(await found(AFTERNOON, { callsignPrefix: '%' })).toEqual([]);
  expect(await found(AFTERNOON, { addresses: [] })).toEqual([]);
});

test("a flight's receivers are the ones that heard it, and a filter finds it by them", async () => {
  const byAircraft = Map.groupBy(
    lines.filter(({ flaw }) => flaw !== 'CUT_OFF'),
    (line) => line.broadcast.flight.address,
  );
  for (const { aircraft, firstSeen, lastSeen, receivers } of all) {
    const [fromMs, toMs] = [Date.parse(firstSeen), Date.parse(lastSeen)];
    const own = byAircraft.get(aircraft.address).filter(({ readAtMs }) => readAtMs >= fromMs && readAtMs <= toMs);
    expect(ids(receivers)).toEqual([...new Set(own.map((line) => line.receiver.id))].sort());
  }
  expect(await found(DAY, { receiverIds: ['flights-b'] }, 50)).toEqual(
    some(all.filter((flight) => ids(flight.receivers).includes('flights-b'))),
  );
});

test('the impact of receivers is the flights that they heard, or alone heard', async () => {
  const receiverIds = ['flights-a', 'flights-c'];
  const { impact } = await api.query(
    `query ($receiverIds: [ID!]!, $during: TimeRange!) { impact(receiverIds: $receiverIds, during: $during) {
      flightCount soleCount: flightCount(soleSource: true) flights(soleSource: true, first: 1000) { nodes { id } }
    } }`,
    { receiverIds, during: DAY },
  );
  const isOurs = ({ id }) => receiverIds.includes(id);
  const sole = some(all.filter((flight) => flight.receivers.every(isOurs)));
  expect(ids(impact.flights.nodes)).toEqual(sole);
  expect(impact).toMatchObject({
    flightCount: all.filter((flight) => flight.receivers.some(isOurs)).length,
    soleCount: sole.length,
  });
});

const BOX = { south: 50.6, west: 3.9, north: 51.3, east: 5.1 };
const CIRCLE = { center: { latitude: 51.6, longitude: 5 }, radiusKm: 60 };

test.each([
  ['box', { box: BOX }, boxArea(BOX)],
  ['circle', { circle: CIRCLE }, circleArea(CIRCLE.center, CIRCLE.radiusKm)],
])('a %s finds the flights whose tracks have a position in it, then', async (_, area, shape) => {
  const { flights } = await api.query(
    `query ($during: TimeRange!) {
      flights(during: $during, first: 100) { nodes { id track { positions { time latitude longitude } } } }
    }`,
    { during: AFTERNOON },
  );
  const isInside = (position) =>
    position.time >= AFTERNOON.from && position.time < AFTERNOON.to && shape.contains(position);
  const inside = flights.nodes.filter(({ track }) => track.positions.some(isInside));
  expect(await found(AFTERNOON, { area }, 3)).toEqual(some(inside));
});

test.each([
  ['arrivals', (flight) => [flight.destination, flight.landedAt ?? flight.lastSeen]],
  ['departures', (flight) => [flight.origin, flight.takeoffAt ?? flight.firstSeen]],
])("an airport's %s are those seen there in the range", async (field, eventOf) => {
  const during = hours(3, 21);
  const query = `query ($during: TimeRange!, $after: String) {
    airport(code: "BRU") { ${field}(during: $during, first: 3, after: $after) { ${PAGE} } }
  }`;
  const expected = all.filter((flight) => {
    const [airport, time] = eventOf(flight);
    return airport?.icao === 'EBBR' && time >= during.from && time < during.to;
  });
  expect(ids(await api.allNodes(query, { during }, (data) => data.airport[field]))).toEqual(some(expected));
});

test('an aircraft pages through its own flights, and knows its latest', async () => {
  const query = `query ($during: TimeRange!, $after: String) {
    aircraft(address: "d11003") { latestFlight { id } flights(during: $during, first: 4, after: $after) { ${PAGE} } }
  }`;
  const own = some(all.filter((flight) => flight.aircraft.address === 'D11003'));
  expect(ids(await api.allNodes(query, { during: DAY }, (data) => data.aircraft.flights))).toEqual(own);
  expect((await api.query(query, { during: DAY })).aircraft.latestFlight.id).toBe(own[0]);
});

test('past states and positions lead to their flight, and its id leads back to it', async () => {
  const { airspace, positions } = await api.query(
    `query ($at: DateTime!, $during: TimeRange!) {
      airspace(at: $at) { states { address time: lastSeen flight { id } } }
      positions(during: $during, first: 200) { nodes { address time flight { id } } }
    }`,
    { at: overlapping(AFTERNOON)[0].lastSeen, during: AFTERNOON },
  );
  expect(airspace.states.length).toBeGreaterThan(0);
  for (const { address, time, flight } of [...airspace.states, ...positions.nodes]) {
    expect(flight.id).toBe(all.find((one) => holds(one, address, time)).id);
  }
  const [, flight] = overlapping(AFTERNOON);
  expect(await api.query(`query ($id: ID!) { flight(id: $id) { ${FIELDS} } }`, { id: flight.id })).toEqual({ flight });
});

test("a flight's last position is the end of its track", async () => {
  const { flights } = await api.query(
    `query ($during: TimeRange!) { flights(during: $during, first: 20) {
      nodes { lastPosition { id } track(maxPoints: 2) { positions { id } } }
    } }`,
    { during: AFTERNOON },
  );
  expect(flights.nodes.length).toBeGreaterThan(5);
  for (const { lastPosition, track } of flights.nodes) expect(lastPosition).toEqual(track.positions.at(-1) ?? null);
});

test('the flights of 1,000 positions, their receivers and their aircraft take a constant number of SQL calls', async () => {
  const callsFor = async (selection) => {
    const query = `query ($during: TimeRange!) { positions(during: $during) { nodes { ${selection} } } }`;
    const { data, errors, extensions } = await api.request(query, { during: AFTERNOON }, { sql: true });
    expect([errors, data.positions.nodes.length]).toEqual([undefined, 1000]);
    return extensions.sql.length;
  };
  const plain = await callsFor('time');
  // Flights take up to five, once for the positions and once for the aircraft; receivers and the latest time one each.
  expect(await callsFor('flight { receivers { id } } aircraft { latestFlight { id } }')).toBeLessThanOrEqual(
    plain + 12,
  );
});
