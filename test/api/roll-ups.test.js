import { cellArea, cellToLatLng, cellToParent, latLngToCell } from 'h3-js';
import { Simulation } from '../../ingest/simulator/simulation.js';
import { bearingDeg } from '../../src/model/geometry.js';
import { sharedApi } from '../support/api.js';

const api = sharedApi();
const RECEIVERS = ['rx-east', 'rx-north', 'rx-west'];
const STEPS_MS = { MINUTE: 60_000, TEN_MINUTES: 600_000, HOUR: 3_600_000, DAY: 86_400_000 };

/** The scenario runs from 22:40 to 01:10. */
const at = (time) => new Date(`2024-08-0${time < '12' ? 2 : 1}T${time}Z`).toISOString();
const between = (from, to) => ({ from: at(from), to: at(to) });
const WHOLE = between('22:00', '02:00');
const RANGES = [
  ['whole hours', WHOLE],
  ['whole ten minutes', between('23:10', '00:40')],
  ['both edges cut', between('22:53:17.250', '01:04:41.999')],
  ['the start cut', between('23:55:30', '00:20')],
  ['the end cut', between('23:00', '00:00:45')],
  ['two cut buckets and no whole one', between('23:57:10', '00:03:20')],
  ['a part of one bucket', between('23:32:05', '23:36:50')],
  ['nothing', between('23:32:05', '23:32:05')],
];

/** Every row of the message table, which the expected answers are worked out from. */
let messages;

beforeAll(async () => {
  const period = { fromMs: Date.parse(at('22:40')), toMs: Date.parse(at('01:10')) };
  const simulation = new Simulation({
    seed: 5,
    startMs: period.fromMs,
    aircraftCount: 14,
    receivers: RECEIVERS.map((id) => ({ id, utcOffsetMinutes: 0, rangeKm: 200, heardShare: 0.3 })),
    rate: 0.01,
    flawShare: 0.02,
    firstAddress: 0xc00001,
  });
  const lines = [...simulation.batches(period)].flatMap((batch) => batch.lines);
  await api.load(
    ...simulation.receivers.map(({ id, location }) => ({
      receiver: id,
      location: `${location.latitude},${location.longitude}`,
      lines: lines.filter((line) => line.receiver.id === id).map((line) => line.text),
    })),
  );
  const query = `query ($during: TimeRange!, $after: String) {
    messages(during: $during, first: 5000, after: $after) {
      nodes {
        time status address latitude longitude altitudeFt rangeKm
        receiver { id } receiverLocation { latitude longitude } checks { check passed }
      }
      pageInfo { hasNextPage endCursor }
    }
  }`;
  messages = await api.allNodes(query, { during: WHOLE }, (data) => data.messages);
});

const sentIn = ({ from, to }) => messages.filter(({ time }) => time >= from && time < to);
const sentBy = (id, list) => list.filter((message) => message.receiver.id === id);
const accepted = (list) => list.filter((message) => message.status === 'ACCEPTED');
const addressesOf = (list) => new Set(accepted(list).map((message) => message.address));
const hasVerdict = (message, name, verdict) =>
  message.checks.some(({ check, passed }) => check === name && passed === verdict);
const confirmed = (list) => list.filter((message) => hasVerdict(message, 'CONTINUITY', true));
const farthestKm = (list) => (list.length > 0 ? Math.max(...list.map((message) => message.rangeKm)) : null);

function countsOf(list) {
  return {
    messageCount: accepted(list).length,
    aircraftCount: addressesOf(list).size,
    positionCount: accepted(list).filter((message) => message.latitude !== null).length,
  };
}

function trafficOf(list, { from, to }, interval) {
  if (!interval) return [{ time: from, ...countsOf(list) }];
  const stepMs = STEPS_MS[interval];
  const startOf = (time) => Date.parse(time) - (Date.parse(time) % stepMs);
  const byStart = Map.groupBy(list, (message) => startOf(message.time));
  const buckets = [];
  for (let startMs = startOf(from); from < to && startMs < Date.parse(to); startMs += stepMs) {
    buckets.push({ time: new Date(startMs).toISOString(), ...countsOf(byStart.get(startMs) ?? []) });
  }
  return buckets;
}

function cellsOf(list, resolution) {
  const cellOf = ({ latitude, longitude }) => cellToParent(latLngToCell(latitude, longitude, 5), resolution);
  return [...Map.groupBy(confirmed(list), cellOf)]
    .map(([h3, inCell]) => {
      const altitudes = inCell.flatMap((message) => message.altitudeFt ?? []);
      return {
        h3,
        receiverCount: new Set(inCell.map((message) => message.receiver.id)).size,
        positionCount: inCell.length,
        minAltitudeFt: altitudes.length > 0 ? Math.min(...altitudes) : null,
      };
    })
    .sort((a, b) => (a.h3 < b.h3 ? -1 : 1));
}

test('the scenario has rejected lines, and aircraft that are shared and that are not', () => {
  expect(messages.filter((message) => message.status === 'REJECTED').length).toBeGreaterThan(5);
  const hearerCounts = [...Map.groupBy(accepted(sentIn(RANGES[1][1])), (message) => message.address).values()].map(
    (list) => new Set(list.map((message) => message.receiver.id)).size,
  );
  expect(new Set(hearerCounts)).toEqual(new Set([1, 2, 3]));
});

describe.each(RANGES)('over %s', (_, during) => {
  test.each([null, ...Object.keys(STEPS_MS)])('traffic by %s equals a count of the messages', async (interval) => {
    const data = await api.query(
      `query ($during: TimeRange!, $interval: Interval) {
        all: traffic(during: $during, interval: $interval) { ...counts }
        split: traffic(during: $during, interval: $interval, by: RECEIVER, receiverIds: ["rx-west", "rx-east"]) {
          receiver { id } ...counts
        }
      }
      fragment counts on TrafficBucket { time messageCount aircraftCount positionCount }`,
      { during, interval },
    );
    expect(data.all).toEqual(trafficOf(sentIn(during), during, interval));
    const split = ['rx-east', 'rx-west'].flatMap((id) =>
      trafficOf(sentBy(id, sentIn(during)), during, interval).map((bucket) => ({ ...bucket, receiver: { id } })),
    );
    expect(data.split).toEqual(
      split.filter((bucket) => bucket.messageCount > 0).sort((a, b) => Date.parse(a.time) - Date.parse(b.time)),
    );
  });

  test("each receiver's stats, traffic and overlaps equal those of its messages", async () => {
    const data = await api.query(
      `query ($during: TimeRange!) { ${RECEIVERS.map((id, index) => `r${index}: receiver(id: "${id}") { ...figures }`)} }
      fragment figures on Receiver {
        stats(during: $during) {
          messageCount rejectedCount failedChecks { check count } positionCount aircraftCount uniqueAircraftCount maxRangeKm
        }
        traffic(during: $during, interval: HOUR) { time messageCount aircraftCount positionCount }
        overlaps(during: $during) { receiver { id } sharedAircraftCount }
      }`,
      { during },
    );
    RECEIVERS.forEach((id, index) => {
      const own = sentBy(id, sentIn(during));
      const others = RECEIVERS.filter((other) => other !== id);
      const heardBy = (other) => addressesOf(sentBy(other, sentIn(during)));
      const addresses = [...addressesOf(own)];
      expect(data[`r${index}`]).toEqual({
        stats: {
          ...countsOf(own),
          messageCount: own.length,
          rejectedCount: own.filter((message) => message.status === 'REJECTED').length,
          failedChecks: messages[0].checks
            .map(({ check }) => ({ check, count: own.filter((message) => hasVerdict(message, check, false)).length }))
            .filter(({ count }) => count > 0)
            .sort((a, b) => b.count - a.count),
          uniqueAircraftCount: addresses.filter((address) => !others.some((other) => heardBy(other).has(address)))
            .length,
          maxRangeKm: farthestKm(confirmed(own)),
        },
        traffic: trafficOf(own, during, 'HOUR'),
        overlaps: others
          .map((other) => ({
            receiver: { id: other },
            sharedAircraftCount: addresses.filter((address) => heardBy(other).has(address)).length,
          }))
          .filter((overlap) => overlap.sharedAircraftCount > 0)
          .sort((a, b) => b.sharedAircraftCount - a.sharedAircraftCount),
      });
    });
  });
});

test('traffic of no receivers, or of a time with no data, is zero', async () => {
  const data = await api.query(
    `query ($during: TimeRange!) {
      nobody: traffic(during: $during, receiverIds: []) { messageCount aircraftCount receiver { id } }
      never: traffic(during: { from: "2024-08-20T00:01:00Z", to: "2024-08-20T05:00:00Z" }) {
        messageCount aircraftCount receiver { id }
      }
    }`,
    { during: WHOLE },
  );
  const zero = [{ messageCount: 0, aircraftCount: 0, receiver: null }];
  expect(data).toEqual({ nobody: zero, never: zero });
});

test('the data range holds every message', async () => {
  const { dataRange } = await api.query('{ dataRange { from to } }');
  expect(sentIn(dataRange)).toHaveLength(messages.length);
});

test.each([
  [null, null],
  [10_000, null],
  [null, 10_000],
  [15_000, 25_000],
])('the range outline from %s to %s ft equals the farthest confirmed messages', async (min, max) => {
  const { receiver } = await api.query(
    `query ($during: TimeRange!, $min: Int, $max: Int) {
      receiver(id: "rx-east") {
        range(during: $during, minAltitudeFt: $min, maxAltitudeFt: $max) { period { from to } sectors { bearingDeg rangeKm } }
      }
    }`,
    { during: between('23:20', '00:05'), min, max },
  );
  const period = between('23:00', '01:00');
  const inBand = ({ altitudeFt }) =>
    (min === null && max === null) ||
    (altitudeFt !== null && altitudeFt >= (min ?? -Infinity) && altitudeFt < (max ?? Infinity));
  const sectorOf = (message) => Math.floor(bearingDeg(message.receiverLocation, message) / 5) * 5;
  const sectors = [...Map.groupBy(confirmed(sentBy('rx-east', sentIn(period))).filter(inBand), sectorOf)]
    .map(([sector, list]) => ({ bearingDeg: sector, rangeKm: farthestKm(list) }))
    .sort((a, b) => a.bearingDeg - b.bearingDeg);
  expect(sectors.length).toBeGreaterThan(2);
  expect(receiver.range).toEqual({ period, sectors });
});

describe('coverage', () => {
  const coverage = async (variables) => {
    const query = `query ($during: TimeRange!, $resolution: Int! = 5, $area: Area, $exclude: [ID!]) {
      coverage(during: $during, resolution: $resolution, area: $area, excludeReceiverIds: $exclude) {
        period { from to } areaKm2 cells { h3 receiverCount positionCount minAltitudeFt }
      }
    }`;
    return (await api.query(query, { during: WHOLE, ...variables })).coverage;
  };

  test.each([0, 1, 2, 3, 4, 5])('at resolution %d equals the cells of the confirmed messages', async (resolution) => {
    const period = between('23:00', '01:00');
    const cells = cellsOf(sentIn(period), resolution);
    expect(await coverage({ during: between('23:20', '00:05'), resolution })).toEqual({
      period,
      cells,
      areaKm2: expect.closeTo(cells.reduce((sum, { h3 }) => sum + cellArea(h3, 'km2'), 0)),
    });
  });

  test.each([[[]], [['rx-east']], [['rx-east', 'rx-west']]])('without %j is that of the others', async (exclude) => {
    const others = messages.filter((message) => !exclude.includes(message.receiver.id));
    expect((await coverage({ exclude })).cells).toEqual(cellsOf(others, 5));
  });

  test('that is lost with a receiver is what nobody else hears', async () => {
    const during = RANGES[2][1];
    const { impact } = await api.query(
      `query ($during: TimeRange!) {
        impact(receiverIds: ["rx-east"], during: $during) { messageCount lostCoverage { cells { h3 } } }
      }`,
      { during },
    );
    const kept = new Set((await coverage({ exclude: ['rx-east'] })).cells.map((cell) => cell.h3));
    const lost = cellsOf(messages, 5).flatMap(({ h3 }) => (kept.has(h3) ? [] : { h3 }));
    expect(lost.length).toBeGreaterThan(0);
    expect(impact).toEqual({ messageCount: sentBy('rx-east', sentIn(during)).length, lostCoverage: { cells: lost } });
  });

  test('in an area has the cells inside it, whole, and none far outside', async () => {
    const { cells } = await coverage({ area: { box: { south: 51, west: -10, north: 60, east: 20 } } });
    const northOf = (latitude) => cellsOf(messages, 5).filter((cell) => cellToLatLng(cell.h3)[0] >= latitude);
    expect(cells).toEqual(expect.arrayContaining(northOf(51)));
    expect(northOf(50.9)).toEqual(expect.arrayContaining(cells));
    expect(northOf(51).length).toBeGreaterThan(0);
    expect(northOf(50.9).length).toBeLessThan(northOf(0).length);
  });

  test.each([1, 5])('in an area smaller than a cell of resolution %d is that cell', async (resolution) => {
    const [cell] = cellsOf(messages, resolution);
    const [latitude, longitude] = cellToLatLng(cell.h3);
    const area = { circle: { center: { latitude: latitude + 0.02, longitude }, radiusKm: 0.1 } };
    expect((await coverage({ area, resolution })).cells).toEqual([cell]);
  });
});

test('healthy receivers get no diagnosis', async () => {
  const query = `query ($id: ID!, $during: TimeRange!) { receiver(id: $id) { diagnoses(during: $during) { detail } } }`;
  for (const id of RECEIVERS)
    expect(await api.query(query, { id, during: WHOLE })).toEqual({ receiver: { diagnoses: [] } });
});

test('a page of receivers takes as many SQL calls as one receiver', async () => {
  const countCalls = async (root) => {
    const { errors, extensions } = await api.request(
      `query ($during: TimeRange!) { ${root} }
      fragment everything on Receiver {
        location { latitude } firstSeen lastSeen
        stats(during: $during) { messageCount aircraftCount uniqueAircraftCount maxRangeKm }
        traffic(during: $during, interval: HOUR) { messageCount }
        range(during: $during) { geoJson }
        overlaps(during: $during) { sharedAircraftCount }
        outages(during: $during) { from }
        diagnoses(during: $during) { code }
      }`,
      { during: RANGES[2][1] },
      { sql: true },
    );
    expect(errors).toBeUndefined();
    return extensions.sql.length;
  };
  const forOne = await countCalls('receiver(id: "rx-east") { ...everything }');
  // The list itself takes one.
  expect(await countCalls('receivers(first: 1000) { nodes { ...everything } }')).toBe(forOne + 1);
});

test.each([
  ['traffic(during: { from: "2024-08-02T00:00:00Z", to: "2024-08-01T00:00:00Z" }) { time }', 'during'],
  ['coverage(during: $during, resolution: 6) { areaKm2 }', 'resolution'],
  ['coverage(during: $during, resolution: -1) { areaKm2 }', 'resolution'],
  ['coverage(during: $during, area: { box: { south: 0, west: 0, north: 91, east: 1 } }) { areaKm2 }', 'area.box.north'],
  ['receivers(after: "nonsense") { nodes { id } }', 'after'],
  ['receivers(first: -1) { nodes { id } }', 'first'],
  ['receiver(id: "rx-east") { range(during: $during, minAltitudeFt: 1234) { geoJson } }', 'minAltitudeFt'],
  [
    'receiver(id: "rx-east") { range(during: $during, minAltitudeFt: 5000, maxAltitudeFt: 0) { geoJson } }',
    'maxAltitudeFt',
  ],
])('%s is refused, naming %s', async (field, name) => {
  const declaration = field.includes('$during') ? '($during: TimeRange!)' : '';
  const { errors } = await api.request(`query ${declaration} { ${field} }`, { during: WHOLE });
  expect(errors).toMatchObject([
    { extensions: { code: 'BAD_USER_INPUT' }, message: expect.stringContaining(`"${name}"`) },
  ]);
});

test('too many buckets are refused with what to narrow, and a question beside them is still answered', async () => {
  const { data, errors } = await api.request(
    `query ($during: TimeRange!) {
      receiver(id: "rx-east") {
        long: traffic(during: { from: "2024-04-01T00:00:00Z", to: "2024-08-01T00:00:00Z" }, interval: MINUTE) { time }
        short: traffic(during: $during, interval: DAY) { time }
      }
    }`,
    { during: WHOLE },
  );
  expect(errors).toMatchObject([
    { extensions: { code: 'LIMIT_EXCEEDED' }, message: expect.stringContaining('"interval"') },
  ]);
  expect(data.receiver.short).toHaveLength(2);
});
