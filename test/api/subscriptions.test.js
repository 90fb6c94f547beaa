import { line, post } from '../live/lines.js';
import { begun, listen } from '../live/listen.js';
import { sharedApi } from '../support/api.js';
import { until } from '../support/until.js';

const api = sharedApi();
const client = api.socket({ lazy: false });
afterAll(() => client.dispose());

const iso = (timeMs) => new Date(timeMs).toISOString();
const ago = (seconds) => Date.now() - seconds * 1000;
const isInSky = (address) =>
  until(
    async () =>
      (await api.query(`{ airspace(filter: { addresses: ["${address}"] }) { totalCount } }`)).airspace.totalCount,
  );

describe('the airspace subscription', () => {
  const SKY = `subscription Sky($filter: AircraftFilter, $nearestTo: PointInput, $first: Int! = 10, $intervalMs: Int! = 50) {
    airspace(filter: $filter, nearestTo: $nearestTo, first: $first, intervalMs: $intervalMs) {
      reset totalCount updated { id longitude } removed { address reason } } }`;

  test('gives a snapshot, then changes and removals, across the antimeridian', async () => {
    const filter = { area: { box: { south: -41, north: -39, west: 179.995, east: 180.005 } } };
    await post(api, [line('110001', ago(3), { at: [-40, 179.998] })]);
    await isInSky('110001');
    const sky = listen(client, SKY, { filter });
    await sky.until((updates) => updates.length === 1);
    await post(api, [line('110001', ago(2), { at: [-40, -179.998] })]);
    await sky.until((updates) => updates.length === 2);
    await post(api, [line('110001', ago(1), { at: [-40, -179.99] })]);
    await sky.until((updates) => updates.length === 3);
    expect(sky.values).toEqual([
      { reset: true, totalCount: 1, updated: [{ id: '110001', longitude: 179.998 }], removed: [] },
      { reset: false, totalCount: 1, updated: [{ id: '110001', longitude: -179.998 }], removed: [] },
      { reset: false, totalCount: 0, updated: [], removed: [{ address: '110001', reason: 'LEFT_FILTER' }] },
    ]);
  });

  test('keeps the nearest, and drops an aircraft that a nearer one displaces', async () => {
    const filter = { addresses: ['110011', '110012'] };
    const sky = listen(client, SKY, { filter, nearestTo: { latitude: -30, longitude: -130 }, first: 1 });
    await post(api, [line('110011', ago(0), { at: [-30, -132] })]);
    await sky.until((updates) => updates.at(-1)?.totalCount === 1);
    await post(api, [line('110012', ago(0), { at: [-30, -131] })]);
    await sky.until((updates) => updates.at(-1).totalCount === 2);
    expect(sky.values.at(-1)).toMatchObject({
      updated: [{ id: '110012' }],
      removed: [{ address: '110011', reason: 'OVER_LIMIT' }],
    });
  });

  test('gives each subscriber of one view its own selection, and its own errors', async () => {
    const selections = ['id', 'id', 'id: squawk', 'id distanceKm(from: { latitude: 91, longitude: 0 })'];
    const skies = selections.map((selection) =>
      client.iterate({
        query: `subscription { airspace(filter: { addresses: ["110019"] }, intervalMs: 50) { updated { ${selection} } } }`,
      }),
    );
    const nextOfEach = () => Promise.all(skies.map(async (sky) => (await sky.next()).value));
    await nextOfEach();
    for (const squawk of ['1000', '2000']) {
      await post(api, [line('110019', ago(0), { squawk })]);
      expect((await nextOfEach()).map(({ data, errors }) => [data.airspace.updated[0].id, errors?.length])).toEqual([
        ['110019', undefined],
        ['110019', undefined],
        [squawk, undefined],
        ['110019', 1],
      ]);
    }
  });

  test('reads store-backed fields anew for each update', async () => {
    const query = `subscription Trail($during: TimeRange!) {
      airspace(filter: { addresses: ["110021"] }, intervalMs: 50) {
        updated { squawk aircraft { track(during: $during) { positionCount } } } } }`;
    const during = { from: iso(ago(60)), to: iso(ago(-600)) };
    let sky;
    for (const count of [1, 2]) {
      await post(api, [line('110021', ago(0), { at: [-35, -140 + count / 1000] })]);
      await api.settled();
      sky ??= listen(client, query, { during });
      await post(api, [line('110021', ago(0), { squawk: `100${count}` })]);
      const state = await sky.until((updates) => updates.at(-1)?.updated.find((it) => it.squawk === `100${count}`));
      expect(state.aircraft.track.positionCount).toBe(count);
    }
    sky.stop();
  });

  test.each([
    [{ intervalMs: 0 }, 'intervalMs'],
    [{ first: -1 }, 'first'],
    [{ nearestTo: { latitude: 91, longitude: 0 } }, 'nearestTo.latitude'],
  ])('refuses %j by name', async (variables, name) => {
    expect(await listen(client, SKY, variables).failure()).toMatchObject({
      message: expect.stringContaining(`"${name}"`),
      path: ['airspace'],
      extensions: { code: 'BAD_USER_INPUT' },
    });
  });
});

describe('the track subscription', () => {
  const TRACK = `subscription Track($address: ID!, $since: DateTime) {
    track(address: $address, since: $since) { positions { time longitude callsign } } }`;
  const positionsOf = (updates) => updates.flatMap((update) => update.positions);

  test('joins history to the live tail with no hole and no repeat, whenever it starts', async () => {
    const startMs = ago(12);
    const steps = Array.from({ length: 24 }, (_, step) => ({
      time: iso(startMs + 500 * step),
      longitude: Number((-150 + step / 1000).toFixed(3)),
      callsign: 'ANZ28',
    }));
    const lineOf = ({ time, longitude, callsign }, lateMs) =>
      line('11003A', Date.parse(time) + lateMs, { at: [-25, longitude], callsign });
    const tracks = [];
    for (const [index, step] of steps.entries()) {
      if (index % 4 === 0) tracks.push(listen(client, TRACK, { address: '11003a', since: steps[2].time }));
      await post(api, [lineOf(step, 0)], 'live-north');
      await post(api, [lineOf(step, 40)], 'live-south');
    }
    for (const track of tracks) {
      await track.until((updates) => positionsOf(updates).at(-1)?.time === steps.at(-1).time);
      expect(positionsOf(track.values)).toEqual(steps.slice(2));
    }
  });

  test('without `since`, starts now', async () => {
    await post(api, [line('110041', ago(2), { at: [-26, -150] })]);
    await isInSky('110041');
    const track = listen(client, TRACK, { address: '110041' });
    await begun(client);
    await post(api, [line('110041', ago(0), { at: [-26, -150.001] })]);
    expect(await track.until((updates) => updates[0]?.positions)).toMatchObject([{ longitude: -150.001 }]);
  });
});

test('the events subscription tells of a take-off at its airport, and of the area that is left', async () => {
  const rarotonga = { latitude: -21.2027, longitude: -159.806 };
  const events = listen(
    client,
    'subscription Tower($filter: AircraftFilter) { events(filter: $filter) { kind airport { icao } state { id } } }',
    { filter: { area: { circle: { center: rarotonga, radiusKm: 2 } } } },
  );
  await begun(client);
  const startMs = ago(15);
  const steps = Array.from({ length: 15 }, (_, second) => {
    const height = second < 3 ? { onGround: true } : { onGround: false, altitudeFt: 50 * second };
    return line('110051', startMs + 1000 * second, {
      at: [rarotonga.latitude, rarotonga.longitude + second / 500],
      ...height,
    });
  });
  await post(api, steps);
  await events.until((batches) => batches.flat().at(-1)?.kind === 'LEFT_AREA');
  expect(events.values.flat().map(({ kind, airport }) => [kind, airport?.icao])).toEqual([
    ['APPEARED', undefined],
    ['ENTERED_AREA', undefined],
    ['TAKEOFF', 'NCRG'],
    ['LEFT_AREA', undefined],
  ]);
  for (const { state } of events.values.flat()) expect(state.id).not.toBe('110051');
});

describe('the messages subscription', () => {
  const MESSAGES = `subscription Lines($after: String) {
    messages(filter: { receiverIds: ["live-tape"] }, after: $after) { cursor messages { raw status } } }`;
  const rawOf = (batches) => batches.flatMap(({ messages }) => messages.map((message) => message.raw));

  test('resumes from any cursor with no gap or repeat', async () => {
    const first = listen(client, MESSAGES);
    await first.until((batches) => batches.length > 0);
    const sent = [];
    for (let round = 0; round < 3; round++) {
      const lines = Array.from({ length: 20 }, (_, index) =>
        line(`1101${10 + index}`, ago(0), { squawk: `100${round}` }),
      );
      sent.push(...lines, `not SBS ${round}`);
      await post(api, sent.slice(-21), 'live-tape');
      await first.until((batches) => rawOf(batches).length >= sent.length);
    }
    first.stop();
    sent.push('sent while nobody listened');
    await post(api, sent.slice(-1), 'live-tape');

    for (const taken of [1, 2, first.values.length]) {
      const before = first.values.slice(0, taken);
      const rest = listen(client, MESSAGES, { after: before.at(-1).cursor });
      await rest.until((batches) => rawOf([...before, ...batches]).length >= sent.length);
      expect(rawOf([...before, ...rest.values]).sort()).toEqual(sent.toSorted());
      rest.stop();
    }
  });

  test.each([
    ['of another log', Buffer.from('["stream cursor","gone","0"]').toString('base64url'), 'CURSOR_EXPIRED'],
    ['that is none', 'nonsense', 'BAD_USER_INPUT'],
  ])('refuses a cursor %s', async (_, after, code) => {
    expect((await listen(client, MESSAGES, { after }).failure()).extensions.code).toBe(code);
  });
});
