import { Simulation } from '../../../ingest/simulator/simulation.js';
import { matchesFilter } from '../../../src/model/aircraft-filter.js';
import { circleArea } from '../../../src/model/area.js';
import { fusePositions, fuseSightings } from '../../../src/model/fusion/fuse-positions.js';
import { fuseState } from '../../../src/model/fusion/fuse-state.js';
import { distanceKm } from '../../../src/model/geometry.js';
import { compareText } from '../../../src/model/message.js';
import { HOUR_MS, isWithin, MINUTE_MS } from '../../../src/model/period.js';
import { holdsPosition } from '../../../src/model/report.js';
import { sharedApi } from '../../support/api.js';
import { iso, range } from '../../support/sbs-lines.js';

const api = sharedApi();
const START_MS = Date.UTC(2024, 4, 3, 23, 54);
const SIMULATED = { fromMs: START_MS, toMs: START_MS + 12 * MINUTE_MS };
const ASKED = { fromMs: START_MS + 250_500, toMs: START_MS + 430_000 };
const BRUSSELS = { latitude: 50.9, longitude: 4.5 };

const VALUES = `latitude longitude source callsign squawk altitudeFt geometricAltitudeFt groundSpeedKt trackDeg
  verticalRateFpm onGround emergency`.split(/\s+/);
const REPORT = `address receiverCount ${VALUES.join(' ')}`;

/** The last receiver's clock is slow enough to be outvoted. */
const receivers = [0, 40, -5000].map((clockErrorMs, index) => ({ id: `sky-${index}`, clockErrorMs }));
const simulation = new Simulation({
  seed: 5,
  startMs: START_MS,
  aircraftCount: 20,
  receivers,
  rate: 0.15,
  firstAddress: 0xa72000,
});
const heard = [...simulation.batches(SIMULATED)].flatMap((batch) => batch.lines);
const recordings = receivers.map(({ id }) => ({
  receiver: id,
  lines: heard.filter((one) => one.receiver.id === id).map((one) => one.text),
}));

/** The same lines twelve hours later, with the receivers in another order and one's second half before its first. */
function shuffledRecordings() {
  const later = (text) => text.replaceAll('05/04,00:', '05/04,12:').replaceAll('05/03,23:', '05/04,11:');
  const [a, b, c] = recordings.map(({ receiver, lines }) => ({ receiver, lines: lines.map(later) }));
  const half = a.lines.length >> 1;
  return [c, { ...a, lines: a.lines.slice(half) }, b, { ...a, lines: a.lines.slice(0, half) }];
}

/** What fusion makes of all of each aircraft's messages. The API reads far fewer, and must say the same. */
let messagesByAddress;
let allPositions;

beforeAll(async () => {
  await api.load(...recordings, ...shuffledRecordings());
  const messages = await api.allNodes(
    `query ($during: TimeRange!, $after: String) {
      messages(during: $during, filter: { status: ACCEPTED }, first: 5000, after: $after) {
        nodes { time address receiver { id } logPosition { partition offset } ${VALUES.join(' ')} }
        pageInfo { hasNextPage endCursor }
      }
    }`,
    { during: range(SIMULATED.fromMs - MINUTE_MS, SIMULATED.toMs + MINUTE_MS) },
    (data) => data.messages,
  );
  const readings = messages.map((one) => ({
    ...one,
    ...one.logPosition,
    timeMs: Date.parse(one.time),
    receiverId: one.receiver.id,
  }));
  messagesByAddress = [...Map.groupBy(readings, (one) => one.address)].sort(([a], [b]) => compareText(a, b));
  allPositions = messagesByAddress
    .flatMap(([address, own]) => fusePositions({ address }, fuseSightings(own.filter(holdsPosition)), own))
    .filter((position) => isWithin(position.timeMs, ASKED))
    .sort((a, b) => a.timeMs - b.timeMs);
});

function asAnswer(report) {
  const values = Object.fromEntries(VALUES.map((name) => [name, report[name]]));
  return { address: report.address, receiverCount: report.receiverIds.length, ...values };
}

const statesAt = (atMs) => messagesByAddress.flatMap(([address, own]) => fuseState(address, atMs, own) ?? []);

function positionsOf(selection, variables) {
  const query = `query ($during: TimeRange!, $filter: AircraftFilter, $order: Order! = OLDEST_FIRST, $first: Int! = 10000, $after: String) {
    positions(during: $during, filter: $filter, order: $order, first: $first, after: $after) {
      nodes { ${selection} } pageInfo { hasNextPage endCursor }
    }
  }`;
  return api.allNodes(query, { during: range(ASKED.fromMs, ASKED.toMs), ...variables }, (data) => data.positions);
}

async function airspaceAt(atMs, selection, variables) {
  const query = `query ($at: DateTime, $filter: AircraftFilter, $nearestTo: PointInput, $first: Int! = 5000) {
    airspace(at: $at, filter: $filter, nearestTo: $nearestTo, first: $first) { ${selection} }
  }`;
  return (await api.query(query, { at: iso(atMs), ...variables })).airspace;
}

test('positions are those that fusion finds in all the messages', async () => {
  expect(allPositions.length).toBeGreaterThan(300);
  expect(await positionsOf(REPORT)).toEqual(allPositions.map(asAnswer));
});

test('pages add up to the whole, in both directions', async () => {
  const whole = await positionsOf('id');
  expect(await positionsOf('id', { first: 71 })).toEqual(whole);
  expect(await positionsOf('id', { first: 71, order: 'NEWEST_FIRST' })).toEqual(whole.toReversed());
});

test.each([-61_000, 20_000, 359_999, 660_123, 750_000])(
  'the sky %d ms in is what fusion finds in all the messages',
  async (offsetMs) => {
    const states = statesAt(START_MS + offsetMs);
    expect(states.length > 5).toBe(offsetMs > 0);
    expect(await airspaceAt(START_MS + offsetMs, `totalCount truncated states { lastSeen ${REPORT} }`)).toEqual({
      totalCount: states.length,
      truncated: false,
      states: states.map((state) => ({ lastSeen: iso(state.lastSeenMs), ...asAnswer(state) })),
    });
  },
);

test.each(VALUES.slice(3))('%s is the same when it is asked for alone', async (name) => {
  const alone = (report) => ({ [name]: report[name] });
  expect(await positionsOf(name)).toEqual(allPositions.map(alone));
  expect((await airspaceAt(ASKED.toMs, `states { ${name} }`)).states).toEqual(statesAt(ASKED.toMs).map(alone));
});

test.each([
  ['area', () => [{ circle: { center: BRUSSELS, radiusKm: 150 } }, circleArea(BRUSSELS, 150)]],
  ['addresses', ({ address }) => [[address.toLowerCase()], new Set([address])]],
  ['callsignPrefix', ({ callsign }) => [callsign.slice(0, 3).toLowerCase(), callsign.slice(0, 3)]],
  ['squawks', ({ squawk }) => [[squawk], new Set([squawk])]],
  ['minAltitudeFt', () => [15_000, 15_000]],
  ['maxAltitudeFt', () => [15_000, 15_000]],
  ['onGround', () => [true, true]],
  ['onGround', () => [false, false]],
  ['receiverIds', () => [['sky-1'], new Set(['sky-1'])]],
])('a filter on %s picks the same positions and states as the predicate', async (name, valuesFor) => {
  const [input, value] = valuesFor(allPositions.findLast((position) => position.callsign && position.squawk));
  const matching = (reports) =>
    reports
      .filter((one) => matchesFilter(one, { [name]: value }))
      .map(({ address, latitude }) => ({ address, latitude }));
  const filter = { [name]: input };
  expect(matching(allPositions).length % allPositions.length).toBeGreaterThan(0);
  expect(await positionsOf('address latitude', { filter, first: 150 })).toEqual(matching(allPositions));
  expect((await airspaceAt(ASKED.toMs, 'states { address latitude }', { filter })).states).toEqual(
    matching(statesAt(ASKED.toMs)),
  );
});

test('nearestTo sorts by distance before the cap', async () => {
  const from = '{ latitude: 50.9, longitude: 4.5 }';
  const located = statesAt(ASKED.toMs).filter((state) => state.latitude !== null);
  const distances = located.map((state) => distanceKm(BRUSSELS, state)).sort((a, b) => a - b);
  const selection = `totalCount truncated states { distanceKm(from: ${from}) }`;
  expect(await airspaceAt(ASKED.toMs, selection, { nearestTo: BRUSSELS, first: 3 })).toEqual({
    totalCount: located.length,
    truncated: true,
    states: distances.slice(0, 3).map((km) => ({ distanceKm: expect.closeTo(km, 6) })),
  });
});

test("each aircraft's past state is the one in the sky, with an id of its own, from a few SQL calls", async () => {
  const query = `query ($at: DateTime) {
    airspace(at: $at) { states { ...State aircraft { state(at: $at) { ...State } } } }
  } fragment State on AircraftState { id positionTime ${REPORT} }`;
  const { data, extensions } = await api.request(query, { at: iso(ASKED.toMs) }, { sql: true });
  for (const { aircraft, ...state } of data.airspace.states) {
    expect(aircraft.state).toEqual(state);
    expect(state.id).not.toBe(state.address);
  }
  expect(extensions.sql).toHaveLength(4);
});

test('the order in which receivers and their recordings arrive changes no position', async () => {
  const during = range(ASKED.fromMs + 12 * HOUR_MS, ASKED.toMs + 12 * HOUR_MS);
  expect(await positionsOf(REPORT, { during })).toEqual(allPositions.map(asAnswer));
});
