import { sharedApi } from '../support/api.js';
import { OPERATOR_TOKEN } from '../support/contrail.js';
import { until } from '../support/until.js';

const api = sharedApi();
const SECOND_MS = 1000;
const ODD_ID = `rx-o'brien "100%_" <ü>`;

/** Each story has a day of its own, and starts at ten. */
const tenOn = (day, seconds = 0) => Date.UTC(2024, 7, day, 10) + seconds * SECOND_MS;
const iso = (timeMs) => new Date(timeMs).toISOString();
const dayOf = (day) => ({ from: iso(Date.UTC(2024, 7, day)), to: iso(Date.UTC(2024, 7, day + 1)) });

function line(timeMs, address, { type = 3, latitude, longitude } = {}) {
  const stamp = iso(timeMs).slice(0, -1).replaceAll('-', '/').replace('T', ',');
  const position = latitude === undefined ? ',' : `${latitude.toFixed(5)},${longitude.toFixed(5)}`;
  return `MSG,${type},1,1,${address},1,${stamp},${stamp},,30000,,,${position},,,,,,0`;
}

/** An aircraft that flies north at about 400 kt and is heard each second. */
function flight(startMs, address, latitude, longitude, seconds = 120) {
  return Array.from({ length: seconds }, (_, second) =>
    line(startMs + second * SECOND_MS, address, { latitude: latitude + second * 0.00187, longitude }),
  );
}

const heartbeat = (timeMs) => line(timeMs, '000000', { type: 7 });

async function sendLive(id, lines, site = { ReceiverLat: '48.5', ReceiverLon: '9.25' }) {
  const headers = { 'content-type': 'text/plain', ClientID: id, ...site };
  const response = await fetch(`${api.url}/ingest`, {
    method: 'POST',
    headers: { ...headers, authorization: `Bearer ${OPERATOR_TOKEN}` },
    body: `${lines.join('\n')}\n`,
  });
  expect(response.ok).toBe(true);
}

async function ask(id, fields, during) {
  const declaration = during ? ', $during: TimeRange!' : '';
  return (await api.query(`query ($id: ID!${declaration}) { receiver(id: $id) { ${fields} } }`, { id, during }))
    .receiver;
}

const diagnosesOf = async (id, during) =>
  (await ask(id, 'diagnoses(during: $during) { code detail }', during)).diagnoses;
const diagnosis = (code, words) => ({ code, detail: expect.stringMatching(words) });

const CLOCK_ERRORS = [1.5, -1.5, 5, -5, 40, -40, 3600];
const ghostly = (day, latitudes) =>
  latitudes.map((latitude, second) => line(tenOn(day, second), 'C01003', { latitude, longitude: 8 }));

beforeAll(async () => {
  // Three receivers that each hear 60% of an aircraft's broadcasts. The third's clock is off by another amount each day.
  const clockStory = (index) =>
    CLOCK_ERRORS.flatMap((errorSeconds, day) =>
      flight(tenOn(10 + day, index === 2 ? errorSeconds : 0), 'C01001', 50, 8).filter(
        (_, second) => (second + index) % 5 < 3,
      ),
    );
  const recordings = [
    ...[0, 1, 2].map((index) => ({ receiver: `rx-clock-${index}`, location: '50,8.5', lines: clockStory(index) })),
    {
      receiver: ODD_ID,
      location: '50,8',
      lines: [
        ...[0, 540, 1140, 1741, 1800, 7200].map((seconds) => heartbeat(tenOn(3, seconds))),
        ...ghostly(4, [50.1, 62, 50.104]),
        ...ghostly(5, [62, 50.1, 50.104]),
        ...flight(tenOn(6), 'C01004', 54.08, 8, 12),
        ...flight(tenOn(7), 'C01005', 50, 8).map((text, index) => (index % 4 === 1 ? text.slice(0, 70) : text)),
      ],
    },
    { receiver: 'raspberrypi', lines: flight(tenOn(3), 'C01006', 50, 8) },
    { receiver: 'rx-swapped', location: '8.5,50', lines: flight(tenOn(3), 'C01007', 50, 8) },
    // On the third it sends from both places at once, and on the fourth and fifth from one after the other.
    { receiver: 'rx-two', location: '50,8', lines: [3, 4].flatMap((day) => flight(tenOn(day), 'C01008', 50, 8)) },
  ];
  await sendLive('rx-live', [heartbeat(Date.now())]);
  await sendLive('rx-future', [heartbeat(Date.now() + 45 * SECOND_MS)]);
  await api.load(...recordings);

  // An import would reject a second recording of the same receiver and period.
  const secondSite = [3, 5].flatMap((day) => [
    ...flight(tenOn(day), 'C01009', -17.1, -179.98),
    ...flight(tenOn(day, 120), 'C0100A', -17.1, 179.5),
  ]);
  await sendLive('rx-two', secondSite, { ReceiverLat: '-17', ReceiverLon: '179.9', ClientTimezone: 'UTC' });
  await api.settled();
});

describe('receivers', () => {
  const list = (online, first) =>
    api.allNodes(
      `query ($online: Boolean, $first: Int!, $after: String) {
        receivers(online: $online, first: $first, after: $after) { nodes { id } pageInfo { hasNextPage endCursor } }
      }`,
      { online, first },
      (data) => data.receivers,
    );
  const ownIds = (nodes) => nodes.map(({ id }) => id).filter((id) => /^rx-(clock|o'|live|two)/.test(id));

  test('are listed by id, paged or not, with their ids as they sent them', async () => {
    const ids = ['rx-clock-0', 'rx-clock-1', 'rx-clock-2', 'rx-live', ODD_ID, 'rx-two'];
    expect(ownIds(await list(null, 1000))).toEqual(ids);
    expect(ownIds(await list(null, 4))).toEqual(ids);
  });

  test('are online when they send current lines, and not when they are imported', async () => {
    await until(async () => (await ask('rx-live', 'online'))?.online);
    expect(ownIds(await list(true, 1000))).toEqual(['rx-live']);
    expect(ownIds(await list(false, 1000))).toHaveLength(5);
    expect(await ask('rx-live', 'location { latitude longitude }')).toEqual({
      location: { latitude: 48.5, longitude: 9.25 },
    });
  });

  test('have the location that they declared last, and the times of their first and last message', async () => {
    expect(await ask('rx-two', 'location { latitude longitude } firstSeen lastSeen online messagesPerSecond')).toEqual({
      location: { latitude: -17, longitude: 179.9 },
      firstSeen: iso(tenOn(3)),
      lastSeen: iso(tenOn(5, 239)),
      online: false,
      messagesPerSecond: 0,
    });
  });

  test('are null if never heard from', async () => {
    expect(await ask('rx-nobody', 'id')).toBeNull();
  });
});

describe('outages', () => {
  const period = ([from, to]) => ({ from: iso(tenOn(3, from)), to: iso(tenOn(3, to)) });

  test.each([
    [
      'are silences of over ten minutes, after the first message',
      [-7200, 7200],
      [
        [1140, 1741],
        [1800, 7200],
      ],
    ],
    [
      'are cut to the range, however little of them is in it',
      [1740, 1805],
      [
        [1740, 1741],
        [1800, 1805],
      ],
    ],
    ['can fill the range', [4000, 4060], [[4000, 4060]]],
    [
      'go on after the last message',
      [7000, 7300],
      [
        [7000, 7200],
        [7200, 7300],
      ],
    ],
    ['are not ten minutes exactly', [600, 1100], []],
  ])('%s', async (_, during, outages) => {
    expect(await ask(ODD_ID, 'outages(during: $during) { from to }', period(during))).toEqual({
      outages: outages.map(period),
    });
  });

  test('end now', async () => {
    const during = { from: '2025-01-01T00:00:00Z', to: iso(Date.now() + 3600 * SECOND_MS) };
    const { outages } = await ask('rx-two', 'outages(during: $during) { to }', during);
    expect(Date.parse(outages.at(-1).to)).toBeLessThanOrEqual(Date.now());
  });
});

describe('a range outline', () => {
  const outline = async (id, during) =>
    (await ask(id, 'range(during: $during) { sectors { bearingDeg rangeKm } geoJson }', during)).range;

  test.each([
    ['in the middle', 4],
    ['first', 5],
  ])('ignores a ghost that comes %s', async (_, day) => {
    expect((await outline(ODD_ID, dayOf(day))).sectors).toEqual([{ bearingDeg: 0, rangeKm: expect.closeTo(11.56, 1) }]);
  });

  test('keeps a consistent track past the radio horizon, which is no fault', async () => {
    expect((await outline(ODD_ID, dayOf(6))).sectors).toEqual([{ bearingDeg: 0, rangeKm: expect.closeTo(456, 0) }]);
    expect(await diagnosesOf(ODD_ID, dayOf(6))).toEqual([]);
  });

  test('is empty without a location', async () => {
    expect(await outline('raspberrypi', dayOf(3))).toEqual({
      sectors: [],
      geoJson: { type: 'FeatureCollection', features: [] },
    });
  });

  test('has a feature for each location, and like coverage is cut at the antimeridian', async () => {
    const { features } = (await outline('rx-two', dayOf(3))).geoJson;
    expect(features.map(({ properties }) => properties.longitude)).toEqual([179.9, 8]);
    const { coverage } = await api.query(
      `query ($during: TimeRange!) {
        coverage(during: $during, area: { box: { south: -20, west: 179, north: -10, east: -179 } }) { geoJson }
      }`,
      { during: dayOf(3) },
    );
    for (const shapes of [[features[0]], coverage.geoJson.features]) {
      const rings = shapes.flatMap(({ geometry }) => geometry.coordinates.flat());
      expect(rings.flat().map(([longitude]) => longitude)).toEqual(expect.arrayContaining([-180, 180]));
      for (const ring of rings) {
        expect(ring.at(-1)).toEqual(ring[0]);
        expect(ring.every(([longitude]) => Math.abs(longitude - ring[0][0]) < 1)).toBe(true);
      }
    }
  });
});

describe('diagnoses', () => {
  test.each(CLOCK_ERRORS.map((seconds, index) => [seconds, 10 + index]))(
    'of three receivers, one with a clock %d s off, blame that one if it is over 2 s, and never the others',
    async (seconds, day) => {
      const words = `${Math.abs(seconds)}.0 s ${seconds > 0 ? 'ahead of' : 'behind'} "rx-clock-0", "rx-clock-1"`;
      const found = await Promise.all([0, 1, 2].map((index) => diagnosesOf(`rx-clock-${index}`, dayOf(day))));
      expect(found).toEqual([[], [], Math.abs(seconds) > 2 ? [diagnosis('CLOCK_OFF', words)] : []]);
    },
  );

  test('are the same on a page as for one receiver, also where others were heard days later', async () => {
    const during = { from: dayOf(16).from, to: iso(Date.now()) };
    const { off } = await api.query(
      `query ($during: TimeRange!) {
        live: receiver(id: "rx-live") { diagnoses(during: $during) { code } }
        off: receiver(id: "rx-clock-2") { diagnoses(during: $during) { code detail } }
      }`,
      { during },
    );
    expect(off.diagnoses).toEqual([diagnosis('CLOCK_OFF', 'rx-clock-0')]);
    expect(await diagnosesOf('rx-clock-2', during)).toEqual(off.diagnoses);
  });

  test("judge live lines by the server's clock", async () => {
    const during = { from: iso(Date.now() - 3600 * SECOND_MS), to: iso(Date.now()) };
    expect(await diagnosesOf('rx-future', during)).toEqual([diagnosis('CLOCK_OFF', "s ahead of the server's")]);
    expect(await diagnosesOf('rx-live', during)).toEqual([]);
  });

  test('name a missing location and a placeholder id', async () => {
    expect(await diagnosesOf('raspberrypi', dayOf(3))).toEqual([
      diagnosis('NO_LOCATION', 'ReceiverLat'),
      diagnosis('PLACEHOLDER_ID', 'ClientID'),
    ]);
  });

  test('say what a swapped location should be', async () => {
    expect(await diagnosesOf('rx-swapped', dayOf(3))).toEqual([diagnosis('WRONG_LOCATION', 'swapped: declare 50,8.5')]);
  });

  test('tell two sites under one id from a move', async () => {
    expect(await diagnosesOf('rx-two', dayOf(3))).toEqual([
      diagnosis('SHARED_ID', '-17,179.9 and 50,8 at the same time'),
    ]);
    expect(await diagnosesOf('rx-two', { from: dayOf(4).from, to: dayOf(5).to })).toEqual([]);
  });

  test('name a high share of rejected lines', async () => {
    expect(await diagnosesOf(ODD_ID, dayOf(7))).toEqual([diagnosis('MANY_REJECTS', '30 of its 120 lines .* SHAPE')]);
  });

  test('are none for a time when nothing was sent', async () => {
    expect(await diagnosesOf('raspberrypi', dayOf(20))).toEqual([]);
  });
});
