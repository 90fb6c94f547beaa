import { readFileSync } from 'node:fs';
import { FellBehind } from '../../src/live/fell-behind.js';
import { eventBatches } from '../../src/live/streams/event-batches.js';
import { Inbox } from '../../src/live/streams/inbox.js';
import { boxArea } from '../../src/model/area.js';
import { seededRandom } from '../fusion/readings.js';
import { useFakeTimeSky } from './fake-time-sky.js';

const world = useFakeTimeSky();

async function watch(choice) {
  const batches = await world.collect((signal) =>
    eventBatches(world.sky, { kinds: null, filter: {}, ...choice }, signal),
  );
  return Object.assign(() => batches.flat().map((event) => event.kind), { batches });
}

/** One line a second. */
async function fly(steps) {
  for (const values of steps) {
    world.hear('4CA2D6', values);
    await world.pass(1);
  }
}

const times = (count, values) => Array.from({ length: count }, () => values);
const [GROUND, AIR] = [{ onGround: true }, { onGround: false }];

describe('events', () => {
  test('tell a flight once each, through a stray ground flag and a bounce', async () => {
    const kinds = await watch();
    const startMs = Date.now();
    await fly([...times(3, GROUND), ...times(10, AIR), GROUND, ...times(10, AIR), GROUND, GROUND, AIR, GROUND]);
    await world.pass(61);
    expect(kinds()).toEqual(['APPEARED', 'TAKEOFF', 'LANDING', 'LOST']);
    expect(kinds.batches.flat().map(({ timeMs }) => (timeMs - startMs) / 1000)).toEqual([0, 3, 27, 87]);
    expect(kinds.batches.flat().every(({ state }) => state.atMs !== null)).toBe(true);
  });

  test('see no landing in a ground flag at cruising height', async () => {
    const kinds = await watch({ kinds: ['TAKEOFF', 'LANDING'] });
    await fly([...times(3, { ...AIR, altitudeFt: 36_000 }), ...times(10, GROUND), ...times(10, AIR)]);
    expect(kinds()).toEqual([]);
  });

  test('report an emergency at its second line, and again only after it was over', async () => {
    const kinds = await watch({ kinds: ['EMERGENCY'] });
    const [calm, distress] = [{ squawk: '2000' }, { squawk: '7700' }];
    await fly([calm, distress, distress]);
    expect(kinds()).toHaveLength(1);
    await fly([calm, distress, distress, calm, distress, distress, ...times(70, calm)]);
    expect(kinds()).toHaveLength(1);
    await fly([distress, distress]);
    expect(kinds()).toHaveLength(2);
  });

  test('report no emergency for one garbled squawk among good ones', async () => {
    jest.setSystemTime(Date.UTC(2024, 2, 1, 10));
    const kinds = await watch();
    const lines = readFileSync('test/fixtures/garbled-squawk.sbs', 'utf8').trim().split(/\r?\n/);
    for (const [index, text] of lines.entries()) {
      world.send([text]);
      expect(world.sky.state('4D0001')).toMatchObject({ squawk: '5500', emergency: false });
      await world.pass(index % 2);
    }
    expect(kinds()).toEqual(['APPEARED']);
  });

  test.each([
    ['inside a cell of the index', 50.5],
    ['on the border of two', 50],
  ])('report an area entered and left once, for an aircraft that skirts an edge %s', async (_, north) => {
    const kinds = await watch({ filter: { area: boxArea({ south: 49, west: 8, north: north - 1e-4, east: 9 }) } });
    const offsets = [0.004, 0.002, -0.001, 0.001, -0.001, 0.002, -0.002, 0.001, 0.003, 0.006, 0.009];
    await world.pass(1);
    await fly(offsets.map((offset, step) => ({ at: [north + offset, 8.5 + step / 1000] })));
    expect(kinds().filter((kind) => kind !== 'APPEARED')).toEqual(['ENTERED_AREA', 'LEFT_AREA']);
  });

  test('start from now: an aircraft that is already inside does not enter, but can leave', async () => {
    await fly([{ at: [49.995, 8.5] }]);
    const kinds = await watch({ filter: { area: boxArea({ south: 49, west: 8, north: 50, east: 9 }) } });
    await fly([{ at: [49.999, 8.5] }, { at: [50.008, 8.5] }]);
    expect(kinds()).toEqual(['LEFT_AREA']);
  });

  test('report an aircraft as lost where and as it was last heard, though its position expired first', async () => {
    const kinds = await watch({
      kinds: ['LOST'],
      filter: { area: boxArea({ south: 49, west: 8, north: 50, east: 9 }) },
    });
    await fly([{ at: [49.5, 8.5], altitudeFt: 3000 }, ...times(3, { squawk: '7000' })]);
    await world.pass(60);
    expect(kinds.batches.flat()).toMatchObject([{ state: { latitude: 49.5, altitudeFt: 3000, squawk: '7000' } }]);
  });

  test.each([
    ['heard for over a minute with no position', [{ at: [49.5, 8.5] }, ...times(70, { squawk: '7000' })], ['LOST']],
    ['last located just outside, within the margin', [{ at: [49.999, 8.5] }, { at: [50.001, 8.5] }], ['LOST']],
    ['last located inside', [{ at: [49.5, 8.5] }], ['LOST']],
    ['seen to leave', [{ at: [49.999, 8.5] }, { at: [50.008, 8.5] }, ...times(70, { squawk: '7000' })], []],
  ])('report the loss of an aircraft once if it never left the area: one %s', async (_, steps, expected) => {
    const area = boxArea({ south: 49, west: 8, north: 50, east: 9 });
    const kinds = await watch({ kinds: ['LOST'], filter: { area } });
    const ofOthers = await watch({ filter: { area, callsignPrefix: 'RYR' } });
    await fly(steps);
    await world.pass(61);
    expect([kinds(), ofOthers()]).toEqual([expected, []]);
  });

  test('report the appearance of an aircraft whose callsign comes a few lines later', async () => {
    const [mine, other] = [
      await watch({ filter: { callsignPrefix: 'EIN' } }),
      await watch({ filter: { callsignPrefix: 'RYR' } }),
    ];
    await fly([AIR, AIR, { callsign: 'EIN12' }, AIR, AIR]);
    expect([mine(), other()]).toEqual([['APPEARED'], []]);
  });

  test('are never skipped: past the limit of unread ones, the stream fails', async () => {
    const inbox = new Inbox(2, new AbortController().signal);
    for (const item of [1, 2, 3]) inbox.push(item);
    await expect(inbox.take()).rejects.toThrow(FellBehind);
  });
});

describe('ENTERED_AREA and LEFT_AREA', () => {
  const area = boxArea({ south: 49, west: 8, north: 50, east: 9 });
  const [ENTERED, LEFT] = ['ENTERED_AREA', 'LEFT_AREA'];
  const kinds = [ENTERED, LEFT];
  const INSIDE = { at: [49.5, 8.5] };

  test.each([
    [{ maxAltitudeFt: 5000 }, [{ altitudeFt: 4900 }], { altitudeFt: 5200 }],
    [{ minAltitudeFt: 5000 }, [{ altitudeFt: 5100 }], { altitudeFt: 4800 }],
    [{ callsignPrefix: 'EIN' }, [{ callsign: 'EIN12' }], { callsign: 'RYR12' }],
    [{ squawks: new Set(['7000']) }, [{ squawk: '7000' }], { squawk: '1000' }],
    [{ onGround: true }, [GROUND], AIR],
    [{ emergency: true }, times(2, { squawk: '7700' }), { squawk: '1000' }],
  ])('follow %o, on lines with no position', async (conditions, matching, other) => {
    const getKinds = await watch({ kinds, filter: { area, ...conditions } });
    await fly([INSIDE, other]);
    expect(getKinds()).toEqual([]);
    await fly(matching);
    expect(getKinds()).toEqual([ENTERED]);
    await fly([other]);
    expect(getKinds()).toEqual([ENTERED, LEFT]);
    await fly(matching);
    expect(getKinds()).toEqual([ENTERED, LEFT, ENTERED]);
  });

  test('follow the receivers that hear an aircraft', async () => {
    const getKinds = await watch({ kinds, filter: { area, receiverIds: new Set(['north']) } });
    await fly([INSIDE]);
    world.hear('4CA2D6', {}, { receiver: 'north' });
    await fly(times(59, INSIDE));
    expect(getKinds()).toEqual([ENTERED]);
    await fly(times(2, INSIDE));
    expect(getKinds()).toEqual([ENTERED, LEFT]);
  });

  test('are not repeated for an aircraft that flies level at an altitude bound', async () => {
    const getKinds = await watch({ filter: { area, maxAltitudeFt: 5000 } });
    await fly([5000, 5025, 4975, 5100, 5000, 5025].map((altitudeFt) => ({ ...INSIDE, altitudeFt })));
    await world.pass(61);
    expect(getKinds()).toEqual(['APPEARED', ENTERED, LEFT, 'LOST']);
  });

  test('end with LEFT_AREA when the aircraft is lost, with the time and state of LOST', async () => {
    const getKinds = await watch({ filter: { area } });
    await fly([INSIDE, { squawk: '7000' }]);
    await world.pass(61);
    expect(getKinds()).toEqual(['APPEARED', ENTERED, LEFT, 'LOST']);
    const [left, lost] = getKinds.batches.flat().slice(2);
    expect(left).toEqual({ ...lost, kind: LEFT });
  });

  test('alternate, and agree with the airspace after every line', async () => {
    const filter = { area, maxAltitudeFt: 5000, squawks: new Set(['7000']) };
    const getKinds = await watch({ kinds, filter });
    const lineValues = [
      { at: [49.999, 8.5] },
      { at: [50.008, 8.5] },
      { altitudeFt: 4900 },
      { altitudeFt: 5200 },
      { squawk: '7000' },
      { squawk: '1000' },
    ];
    const random = seededRandom(12);
    const pickRandom = (values) => values[Math.floor(random() * values.length)];
    for (let step = 0; step < 600; step++) {
      world.hear('4CA2D6', pickRandom(lineValues));
      await jest.advanceTimersByTimeAsync(0);
      const { totalCount } = world.sky.airspace({ filter, nearestTo: null, first: 1 });
      expect(getKinds().length % 2).toBe(totalCount);
      await world.pass(pickRandom([1, 1, 1, 3, 3, 25, 70]));
    }
    await world.pass(61);
    expect(getKinds().length).toBeGreaterThan(20);
    expect(getKinds()).toEqual(times(getKinds().length / 2, kinds).flat());
  });
});
