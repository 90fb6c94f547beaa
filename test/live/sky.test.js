import * as fc from 'fast-check';
import { SETTLED_TIME_HEADER } from '../../ingest/header-names.js';
import { textHeader } from '../../ingest/raw-entry.js';
import { CurrentSky } from '../../src/live/current-sky.js';
import { isLocated, matchesFilter } from '../../src/model/aircraft-filter.js';
import { boxArea, circleArea } from '../../src/model/area.js';
import { distanceKm } from '../../src/model/geometry.js';
import { compareText } from '../../src/model/message.js';
import { useFakeTimeSky } from './fake-time-sky.js';
import { addressOf, line } from './lines.js';

const world = useFakeTimeSky();
const HERE = { at: [50, 8], altitudeFt: 30_000 };

describe('the sky', () => {
  test('keeps an aircraft for 60 s after its last line, and its callsign for when it returns', async () => {
    world.hear('4CA2D6', { ...HERE, callsign: 'EIN12' });
    await world.pass(59);
    expect(world.sky.state('4CA2D6')).toMatchObject({ callsign: 'EIN12', latitude: 50 });
    await world.pass(1);
    expect(world.sky.state('4CA2D6')).toBeNull();
    world.hear('4CA2D6', { altitudeFt: 30_000 });
    expect(world.sky.state('4CA2D6')).toMatchObject({ callsign: 'EIN12', latitude: null });
  });

  test('takes no aircraft and no receiver from a backlog, an old recording or an import, however recent', () => {
    const [nowMs, hourAgoMs] = [Date.now(), Date.now() - 3_600_000];
    world.send([line('000001', hourAgoMs, HERE)], { receiver: 'spool', readAtMs: hourAgoMs });
    world.send([line('000002', nowMs - 3 * 86_400_000, HERE)], { receiver: 'kcat' });
    world.hear('000003', HERE, { receiver: 'import', headers: [textHeader(SETTLED_TIME_HEADER, String(nowMs))] });
    expect(world.sky.counts()).toMatchObject({ aircraft: 0, receivers: 0, messages: { ACCEPTED: 3 } });
  });

  test('lets a clock in the future neither hide another receiver nor pin its aircraft', async () => {
    const aheadMs = Date.now() + 30 * 60_000;
    world.send([line('4CA2D6', aheadMs, { squawk: '1000' })], { receiver: 'fast', readAtMs: aheadMs });
    await world.pass(1);
    world.hear('4CA2D6', { squawk: '2000' });
    expect(world.sky.state('4CA2D6')).toMatchObject({ squawk: '2000', lastSeenMs: Date.now() });
    await world.pass(60);
    expect(world.sky.state('4CA2D6')).toBeNull();
  });

  test('knows a receiver, its place and its rate until five minutes after its last line', async () => {
    const location = { latitude: 53.4, longitude: -6.3 };
    for (let second = 0; second < 70; second++) {
      world.send([line('4CA2D6', Date.now(), HERE), 'garbage'], { receiver: 'roof', location });
      await world.pass(1);
    }
    expect(world.sky.receivers().get('roof')).toMatchObject({ location, messagesPerSecond: 2 });
    await world.pass(298);
    expect(world.sky.receivers().get('roof').messagesPerSecond).toBe(0);
    await world.pass(1);
    expect(world.sky.receivers().size).toBe(0);
  });

  test('bounds a flood of addresses and receiver ids, and keeps those that are really heard', async () => {
    world.hear('4CA2D6', HERE);
    world.hear('4CA2D6', HERE);
    for (let index = 0; index < 51_000; index++) world.hear(addressOf(index), {}, { receiver: `flood-${index}` });
    expect(world.sky.counts()).toMatchObject({ aircraft: 50_000, receivers: 10_000 });
    await world.pass(1);
    world.hear('4CA2D7', HERE, { receiver: 'newcomer' });
    expect(world.sky.counts()).toMatchObject({ aircraft: 2, receivers: 2 });
  });

  test('does not keep the text of a bulky message alive', () => {
    world.hear('4CA2D6', HERE);
    world.hear('4CA2D7', HERE, { headers: [textHeader('Note', 'x'.repeat(10_000))] });
    const [plain, bulky] = ['4CA2D6', '4CA2D7'].map((address) => world.sky.state(address).receptions[0]);
    expect(plain).toHaveProperty('raw');
    expect(bulky).toMatchObject({ latitude: 50, offset: 1 });
    expect(JSON.stringify(bulky).length).toBeLessThan(1000);
  });

  test('refuses to pass for empty while it is being filled', () => {
    expect(() => new CurrentSky(Date.now).state('4CA2D6')).toThrow(expect.objectContaining({ code: 'UNAVAILABLE' }));
  });

  test('answers any view as a scan of all aircraft would, also after they have moved and gone', async () => {
    const degrees = (limit) => fc.integer({ min: -limit * 4, max: limit * 4 }).map((quarters) => quarters / 4);
    const point = fc.record({ latitude: degrees(90), longitude: degrees(180) });
    const addresses = Array.from({ length: 400 }, (_, index) => `${index % 9 ? '' : '~'}${addressOf(index * 39_119)}`);
    for (const seed of [1, 2, 3]) {
      const points = await fc.sample(point, { seed, numRuns: 450 - 50 * seed });
      points.forEach(({ latitude, longitude }, index) => {
        world.hear(addresses[index], { at: index % 7 ? [latitude, longitude] : undefined, altitudeFt: 100 * index });
      });
      await world.pass(seed < 3 ? 35 : 0);
    }
    const all = addresses.map((address) => world.sky.state(address)).filter(Boolean);
    expect(all).toHaveLength(350);

    const area = fc.oneof(
      fc.tuple(point, fc.nat(60), fc.nat(120)).map(([{ latitude: south, longitude: west }, height, width]) => {
        return boxArea({ south, west, north: Math.min(90, south + height), east: west + width });
      }),
      fc.tuple(point, fc.nat(4000)).map(([center, radiusKm]) => circleArea(center, radiusKm)),
    );
    const filter = fc.record({ area, minAltitudeFt: fc.nat(30_000) }, { requiredKeys: [] });
    const views = fc.record({ filter, nearestTo: fc.option(point, { freq: 2 }), first: fc.nat(60) });
    const agrees = (view) => {
      const awayKm = (state) => (view.nearestTo ? distanceKm(view.nearestTo, state) : 0);
      const matches = all
        .filter((state) => matchesFilter(state, view.filter) && (!view.nearestTo || isLocated(state)))
        .sort((a, b) => awayKm(a) - awayKm(b) || compareText(a.address, b.address));
      const { states, totalCount } = world.sky.airspace(view);
      expect(states.map((state) => state.address)).toEqual(matches.slice(0, view.first).map((state) => state.address));
      expect(totalCount).toBe(matches.length);
    };
    await fc.assert(fc.property(views, agrees), { seed: 6, numRuns: 400 });
  });
});
