import { graphql } from 'graphql';
import { buildSchema } from '../../resolvers/schema.js';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../src/model/period.js';
import { openDatabase } from '../../src/store/duckdb/open-database.js';
import { positions, START_MS, useEmbedded } from '../store/embedded.js';
import { iso } from '../support/sbs-lines.js';

const open = useEmbedded();
const schema = buildSchema();
const during = (fromMs, toMs) => `during: { from: "${iso(fromMs)}", to: "${iso(toMs)}" }`;
const aircraft = (selection) => `aircraft(address: "4CA2D6") { ${selection} }`;

/** The data, and each error's code and message by its path. */
async function ask({ reader }, selection) {
  const { data, errors = [] } = await graphql({
    schema,
    source: `{ ${selection} }`,
    contextValue: { reader, sky: { receivers: () => new Map() }, clock: Date.now },
  });
  const refusals = errors.map(({ path, message, originalError }) => [
    path.join('.'),
    `${originalError.code} ${message}`,
  ]);
  return { data, refusals: Object.fromEntries(refusals) };
}

describe('once retention has removed a day', () => {
  const KEPT_MS = START_MS + DAY_MS;
  const LATER_MS = KEPT_MS + 10 * HOUR_MS;
  const BOTH_DAYS = during(START_MS, KEPT_MS + DAY_MS);
  const KEPT_DAY = during(KEPT_MS, KEPT_MS + DAY_MS);
  const AREA = 'filter: { area: { box: { south: 49, west: 4, north: 51, east: 5 } } }';
  const REFUSAL = expect.stringMatching(/^BAD_USER_INPUT .*before 2023-05-02T00:00:00.000Z.*2023-05-02T00:01:00.000Z/);
  let store;
  let oldPositionId;

  beforeEach(async () => {
    let nowMs = START_MS + HOUR_MS;
    store = await open({ retention: { messageDays: 1, rollUpDays: null }, clock: () => nowMs });
    await store.log.append(positions(0, 5));
    oldPositionId = (await ask(store, `positions(${BOTH_DAYS}) { nodes { id } }`)).data.positions.nodes[0].id;
    nowMs = KEPT_MS + DAY_MS + HOUR_MS;
    await store.log.append(positions(0, 3, LATER_MS));
    await store.upkeep();
    expect(await store.messages()).toHaveLength(3);
  });

  test('what needs its positions is refused with the times that work, and the rest of the query is answered', async () => {
    const { data, refusals } = await ask(
      store,
      `${aircraft(`
        cutTrack: track(${BOTH_DAYS}) { positionCount }
        track(${KEPT_DAY}) { positionCount }
        oldState: state(at: "${iso(START_MS + 5000)}") { latitude }
        state(at: "${iso(LATER_MS)}") { latitude }`)}
      position(id: "${oldPositionId}") { time }
      cutPage: positions(${BOTH_DAYS}) { nodes { time } }
      positions(${KEPT_DAY}, first: 1) { nodes { time } }
      cutMessages: messages(${BOTH_DAYS}) { nodes { time } }
      cutSky: airspace(at: "${iso(KEPT_MS + 30_000)}") { totalCount }
      airspace(at: "${iso(KEPT_MS + MINUTE_MS)}") { totalCount }
      cutFlights: flights(${BOTH_DAYS}, ${AREA}) { nodes { firstSeen } }
      flights(${KEPT_DAY}, ${AREA}) { nodes { firstSeen } }`,
    );
    const refused = [
      'aircraft.cutTrack',
      'aircraft.oldState',
      'position',
      'cutPage',
      'cutMessages',
      'cutSky',
      'cutFlights',
    ];
    expect(refusals).toEqual(Object.fromEntries(refused.map((path) => [path, REFUSAL])));
    expect(data).toMatchObject({
      aircraft: { track: { positionCount: 3 }, state: { latitude: 50 } },
      positions: { nodes: [{ time: iso(LATER_MS) }] },
      airspace: { totalCount: 0 },
      flights: { nodes: [{ firstSeen: iso(LATER_MS) }] },
    });
  });

  test('its flights are still listed, and their tracks are refused', async () => {
    const selection = 'firstSeen track { positionCount } lastPosition { time }';
    expect(await ask(store, `flights(${BOTH_DAYS}) { nodes { ${selection} } }`)).toEqual({
      data: {
        flights: {
          nodes: [
            { firstSeen: iso(LATER_MS), track: { positionCount: 3 }, lastPosition: { time: iso(LATER_MS + 2000) } },
            { firstSeen: iso(START_MS), track: null, lastPosition: null },
          ],
        },
      },
      refusals: { 'flights.nodes.1.track': REFUSAL, 'flights.nodes.1.lastPosition': REFUSAL },
    });
  });
});

describe('an answer that needs too many messages', () => {
  /** SQL multiplies one real message, since the transform would take many seconds for so many. */
  async function storeOfPositions(count, timeMsOfNth) {
    const seed = await open();
    await seed.log.append(positions(0, 1));
    await seed.close();
    const settings = { folder: seed.folder, memoryMb: 512 };
    const database = await openDatabase(settings);
    const connection = await database.connect();
    await connection.run(`
      INSERT INTO messages (__time, latitude, raw_offset, longitude, hex_ident, receiver_id, raw_partition, status)
      SELECT ${timeMsOfNth}, latitude + n % 1000 / 1e5, n, longitude, hex_ident, receiver_id, raw_partition, status
      FROM messages, range(1, ${count}) AS numbers(n)`);
    connection.closeSync();
    database.closeSync();
    return open({ ...settings, transform: null });
  }

  test('is given whole for a track of 500,000, and refused for one more, even if thinned', async () => {
    const store = await storeOfPositions(500_001, `${START_MS} + n * 2000 + (n // 500000) * ${HOUR_MS}`);
    const track = (toMs, more = '') => aircraft(`track(${during(START_MS, toMs)} ${more}) { positionCount }`);
    const endMs = START_MS + 500_000 * 2000;
    expect((await ask(store, track(endMs))).data.aircraft.track).toEqual({ positionCount: 500_000 });
    expect((await ask(store, track(endMs + DAY_MS, 'maxPoints: 2'))).refusals).toEqual({
      'aircraft.track': expect.stringMatching(/^LIMIT_EXCEEDED .*500,000 messages.*shorter period/),
    });
  });

  test('counts a track once however often it is asked for, and is refused for many that overlap', async () => {
    const store = await storeOfPositions(5000, `${START_MS} + n * 2000`);
    const day = (laterMs) => during(START_MS, START_MS + DAY_MS + laterMs);
    const { data } = await ask(
      store,
      `positions(${day(0)}) { nodes { aircraft { track(${day(0)}) { positionCount } } } }`,
    );
    expect(data.positions.nodes.map((node) => node.aircraft.track?.positionCount)).toEqual(Array(1000).fill(5000));

    const tracks = Array.from({ length: 201 }, (_, index) => `t${index}: track(${day(index)}) { positionCount }`);
    const { refusals } = await ask(store, aircraft(tracks.join(' ')));
    expect(refusals['aircraft.t0']).toMatch(/^LIMIT_EXCEEDED .*1,000,000 positions.*fewer tracks/);
  });

  test('is refused for a past sky', async () => {
    const store = await storeOfPositions(800_001, `${START_MS} + n // 20`);
    expect((await ask(store, `airspace(at: "${iso(START_MS + 50_000)}") { totalCount }`)).refusals).toEqual({
      airspace: expect.stringMatching(/^LIMIT_EXCEEDED .*800,000 messages.*filter.area/),
    });
  });
});

describe('once a day is past the retention of the roll-ups', () => {
  const KEPT_MS = START_MS + DAY_MS;
  const REFUSAL = expect.stringMatching(/^BAD_USER_INPUT Flights.* before 2023-05-02T00:00:00.000Z are past retention/);
  let nowMs;
  let store;
  let oldFlightId;

  const askRollUps = (range) =>
    ask(
      store,
      `traffic(${range}) { messageCount }
      coverage(${range}) { areaKm2 }
      flights(${range}) { nodes { firstSeen } }
      ${aircraft(`flights(${range}) { nodes { firstSeen } } latestFlight { firstSeen }`)}
      receivers { nodes {
        stats(${range}) { messageCount }
        range(${range}) { sectors { rangeKm } }
        overlaps(${range}) { sharedAircraftCount }
        outages(${range}) { from }
        diagnoses(${range}) { code }
      } }`,
    );

  beforeEach(async () => {
    nowMs = START_MS + HOUR_MS;
    store = await open({ retention: { messageDays: 1, rollUpDays: 1 }, clock: () => nowMs });
    await store.log.append(positions(0, 5));
    oldFlightId = (await ask(store, aircraft('latestFlight { id }'))).data.aircraft.latestFlight.id;
    nowMs = KEPT_MS + DAY_MS + HOUR_MS;
    await store.log.append(positions(0, 3, KEPT_MS + MINUTE_MS));
  });

  test('a range that reaches into it is refused, and so is a flight of it', async () => {
    await store.upkeep();
    const { data, refusals } = await askRollUps(during(START_MS, KEPT_MS + DAY_MS));
    const ofReceiver = ['stats.messageCount', 'range', 'overlaps', 'outages', 'diagnoses'];
    const refused = [
      'traffic',
      'coverage',
      'flights',
      'aircraft.flights',
      ...ofReceiver.map((path) => `receivers.nodes.0.${path}`),
    ];
    expect(refusals).toEqual(Object.fromEntries(refused.map((path) => [path, REFUSAL])));
    expect(data.aircraft.latestFlight.firstSeen).toBe(iso(KEPT_MS + MINUTE_MS));
    expect((await ask(store, `flight(id: "${oldFlightId}") { id }`)).refusals).toEqual({ flight: REFUSAL });
  });

  test('a range that starts where it ends is answered, though margins are read around it', async () => {
    await store.upkeep();
    const { data, refusals } = await askRollUps(during(KEPT_MS, KEPT_MS + DAY_MS));
    expect(refusals).toEqual({});
    expect(data.traffic).toEqual([{ messageCount: 3 }]);
    expect(data.flights.nodes).toEqual([{ firstSeen: iso(KEPT_MS + MINUTE_MS) }]);
  });

  test('the range of the data leaves it out, even before its rows are deleted', async () => {
    expect((await ask(store, 'dataRange { from }')).data.dataRange.from).toBe(iso(KEPT_MS + MINUTE_MS));
  });
});
