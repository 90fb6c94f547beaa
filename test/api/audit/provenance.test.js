import { sharedApi } from '../../support/api.js';
import { describeWithRecordings, recordingPath } from '../../support/recordings.js';
import { simulatedRecordings } from '../../support/simulated-recordings.js';

const api = sharedApi();

/** For each field, the report's values and where an SBS line has them. */
const PLACES = {
  POSITION: { latitude: 14, longitude: 15 },
  CALLSIGN: { callsign: 10 },
  SQUAWK: { squawk: 17 },
  ALTITUDE: { altitudeFt: 11 },
  GEOMETRIC_ALTITUDE: { geometricAltitudeFt: 11 },
  GROUND_SPEED: { groundSpeedKt: 12 },
  TRACK: { trackDeg: 13 },
  VERTICAL_RATE: { verticalRateFpm: 16 },
  ON_GROUND: { onGround: 21 },
  EMERGENCY: { emergency: 19 },
};
const TRACED = `
  ${Object.values(PLACES).flatMap(Object.keys).join(' ')} address
  provenance { receptions { raw receiver { id } } fields { field message { raw } } }`;

function valueIn(raw, name, place) {
  const fields = raw.split(',').map((field) => field.trim());
  const text = fields[place];
  if (name === 'callsign') return text;
  if (name === 'squawk') return text.padStart(4, '0');
  if (name === 'emergency' && /^7[567]00$/.test(fields[17])) return true;
  if (name === 'emergency' && text === '' && fields[17] !== '') return false;
  // A line of type 3 or 4 is an airborne broadcast, and one of type 2 a surface one, also where its flag is empty.
  if (name === 'onGround' && text === '') return { 2: true, 3: false, 4: false }[fields[1]];
  if (name === 'emergency' || name === 'onGround') return { 0: false, 1: true, '-1': true }[text];
  return Number.parseFloat(text) % (name === 'trackDeg' ? 360 : Infinity);
}

function expectTraceable(reports) {
  for (const { provenance, address, ...report } of reports) {
    const traced = Object.fromEntries(Object.keys(report).map((name) => [name, null]));
    for (const { field, message } of provenance.fields) {
      expect(message.raw.split(',')[4]).toBe(address);
      for (const [name, place] of Object.entries(PLACES[field])) traced[name] = valueIn(message.raw, name, place);
    }
    expect(traced).toEqual(report);
    for (const { raw } of provenance.receptions) expect(valueIn(raw, 'latitude', 14)).toBeCloseTo(report.latitude, 4);
  }
}

describe('in a simulated sky', () => {
  const during = { from: '2023-02-03T10:00:00Z', to: '2023-02-03T10:04:00Z' };
  const receivers = ['audit-a', 'audit-b', 'audit-c'];
  const recordings = simulatedRecordings(during, { seed: 41, aircraftCount: 24, receivers, firstAddress: 0xad2000 });
  beforeAll(() => api.load(...recordings));

  const positions = (first) =>
    api.request(
      `query ($during: TimeRange!, $first: Int!) { positions(during: $during, first: $first) { nodes { ${TRACED} } } }`,
      { during, first },
      { sql: true },
    );

  test('1,000 positions are traced to their lines in a handful of SQL calls', async () => {
    const { data, errors, extensions } = await positions(1000);
    expect(errors).toBeUndefined();
    expect(data.positions.nodes).toHaveLength(1000);
    expectTraceable(data.positions.nodes);
    expect(data.positions.nodes.some(({ provenance }) => provenance.receptions.length > 1)).toBe(true);
    expect(extensions.sql.length).toBeLessThanOrEqual(5);
  });

  test('so is a past sky', async () => {
    const { airspace } = await api.query(`{ airspace(at: "2023-02-03T10:03:00Z") { states { ${TRACED} } } }`);
    expect(airspace.states.length).toBeGreaterThan(5);
    expectTraceable(airspace.states);
  });

  test('impact counts what rests on a receiver', async () => {
    const query = `query ($ids: [ID!]!, $during: TimeRange!) {
      impact(receiverIds: $ids, during: $during) {
        messageCount flightCount alone: flightCount(soleSource: true) lostCoverage { cells { h3 } }
        flights(soleSource: true) { nodes { receivers { id } } }
      }
      flights(during: $during, first: 100) { nodes { receivers { id } } }
      coverage(during: $during) { cells { h3 } }
      rest: coverage(during: $during, excludeReceiverIds: $ids) { cells { h3 } }
    }`;
    const { impact, flights, coverage, rest } = await api.query(query, { ids: ['audit-a'], during });
    const heardBy = flights.nodes.map((flight) => flight.receivers.map(({ id }) => id));
    const alone = heardBy.filter((ids) => ids.join() === 'audit-a');
    expect(impact.messageCount).toBe(recordings[0].lines.length);
    expect(impact.flightCount).toBe(heardBy.filter((ids) => ids.includes('audit-a')).length);
    expect(impact.flightCount).toBeGreaterThan(0);
    expect(impact.alone).toBe(alone.length);
    expect(impact.flights.nodes).toHaveLength(alone.length);
    const cellsOf = ({ cells }) => cells.map(({ h3 }) => h3);
    expect([...cellsOf(impact.lostCoverage), ...cellsOf(rest)].sort()).toEqual(cellsOf(coverage).sort());
  });
});

describeWithRecordings('in a real recording', () => {
  const during = { from: '2022-01-08T13:00:00Z', to: '2022-01-08T16:00:00Z' };
  beforeAll(() =>
    api.load({ receiver: 'audit-japan', file: recordingPath('malcolmrobb-japan-2022.sbs'), timezone: 'Asia/Tokyo' }),
  );

  test("for every position of every flight, each field's source line holds that value", async () => {
    const { flights } = await api.query(
      `query ($during: TimeRange!) { flights(during: $during) { nodes { track { positions { ${TRACED} } } } } }`,
      { during },
    );
    const positions = flights.nodes.flatMap(({ track }) => track.positions);
    expect(positions.length).toBeGreaterThan(4000);
    expectTraceable(positions);
  });
});
