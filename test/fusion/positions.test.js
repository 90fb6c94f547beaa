import * as fc from 'fast-check';
import { fusionWindow } from '../../src/model/fusion/fuse-positions.js';
import { isWithin } from '../../src/model/period.js';
import { summarize } from '../../src/model/track.js';
import {
  cruise,
  CRUISE_KM_PER_S,
  cruiseAt,
  fuseLive,
  fuseStored,
  latitudesOf,
  reading,
  secondsOf,
  seededRandom,
  START_MS,
} from './readings.js';

const northwards = (...latitudes) =>
  latitudes.map((latitude, second) => reading('a', second, { latitude, longitude: 4 }));
const inTimeOrder = (readings) => readings.toSorted((a, b) => a.timeMs - b.timeMs);

describe.each([
  ['stored', fuseStored],
  ['live', fuseLive],
])('%s positions', (_, fuse) => {
  test('a ghost between two positions is dropped', () => {
    expect(latitudesOf(fuse(northwards(50.1, 62, 50.104)))).toEqual([50.1, 50.104]);
  });

  test('a ghost that two receivers heard is dropped too', () => {
    const heard = northwards(50.1, 50.102, 62, 50.104).flatMap((one) => [one, { ...one, receiverId: 'b' }]);
    expect(latitudesOf(fuse(heard))).toEqual([50.1, 50.102, 50.104]);
  });

  test("an aircraft's only position is kept", () => {
    expect(latitudesOf(fuse(northwards(50.1)))).toEqual([50.1]);
  });

  test('noisy multilateration with jittering stamps is kept', () => {
    const random = seededRandom(7);
    const noisy = Array.from({ length: 300 }, (_, step) => {
      const { latitude, longitude } = cruiseAt(2 * step);
      const values = { latitude: latitude + 0.01 * (random() - 0.5), longitude, source: 'MLAT' };
      return reading('a', 2 * step + 2 * random() - 1, values);
    });
    expect(fuse(noisy)).toHaveLength(300);
  });

  test('a clump of lines with one stamp is no jump, and its positions keep their order', () => {
    const clumps = Array.from({ length: 24 }, (_, step) =>
      reading('a', 160 * Math.ceil((step + 1) / 8), cruiseAt(20 * step)),
    );
    const positions = fuse(clumps);
    expect(latitudesOf(positions)).toEqual(latitudesOf(clumps));
    expect(positions.slice(6, 10).map((position) => position.tieRank)).toEqual([6, 7, 0, 1]);
  });

  test.each([1.5, -1.5, 5, -5, 40, -40])('a clock that is %d s off among three makes no zigzag', (clockS) => {
    for (const startS of [0, 13, 30, 45, 59]) {
      const receivers = [{ id: 'a', clockS }, { id: 'b' }, { id: 'c' }].map((one) => ({ ...one, share: 0.6 }));
      const readings = cruise(startS + 300, receivers, startS).filter(
        (one) => one.arrivedMs >= START_MS + 1000 * startS,
      );
      const { distanceKm, gaps, positionCount } = summarize(fuse(readings));
      expect(Math.abs(distanceKm / (300 * CRUISE_KM_PER_S) - 1)).toBeLessThan(0.05);
      expect(gaps).toEqual([]);
      expect(positionCount).toBeGreaterThan(400);
    }
  });

  test('a receiver that repeats positions 35 s late does not make the track double back', () => {
    const late = cruise(200, [{ id: 'a' }, { id: 'b', clockS: 35 }]).map((one) => ({ ...one, arrivedMs: one.timeMs }));
    const positions = fuse(inTimeOrder(late));
    expect(latitudesOf(positions)).toEqual(latitudesOf(late.filter((one) => one.receiverId === 'a')));
  });

  test('a receiver that repeats its own position late does not make the track double back', () => {
    const positions = fuse(inTimeOrder([...cruise(30, [{ id: 'a' }]), reading('a', 20.1, cruiseAt(5))]));
    expect(positions).toHaveLength(60);
  });

  test('a parked aircraft has a position in every ten seconds', () => {
    const parked = Array.from({ length: 3600 }, (_, second) => reading(second % 3 ? 'a' : 'b', second, cruiseAt(0)));
    expect(secondsOf(fuse(parked))).toEqual(Array.from({ length: 360 }, (_, step) => 10 * step));
  });

  test('receivers that share no broadcast make one track', () => {
    const turns = Array.from({ length: 100 }, (_, second) => reading(second % 2 ? 'a' : 'b', second, cruiseAt(second)));
    expect(fuse(turns)).toHaveLength(100);
  });

  test('a step across the antimeridian is 2.19 km', () => {
    const steps = [179.99, -179.99].map((longitude, index) => reading('a', 9 * index, { latitude: 10, longitude }));
    expect(summarize(fuse(steps)).distanceKm).toBeCloseTo(2.19, 2);
  });
});

describe('with hindsight', () => {
  test('a ghost that comes first is dropped', () => {
    expect(latitudesOf(fuseStored(northwards(62, 50.1, 50.104)))).toEqual([50.1, 50.104]);
  });

  test.each([0, 0.1, 1.5, 2])(
    'one broadcast with five and six decimals, %d s apart, is one position heard twice',
    (apartS) => {
      for (const second of [0, 9.9, 59.9]) {
        const copies = [
          reading('b', second, { latitude: 50.12346, longitude: 4.00001 }),
          reading('a', second + apartS, { latitude: 50.123455, longitude: 4.000014 }),
        ];
        const positions = fuseStored(copies);
        expect(secondsOf(positions)).toEqual([second]);
        expect(positions[0].receiverIds).toEqual(['a', 'b']);
      }
    },
  );

  test('a receiver that stamps early is a reception, and fills only the holes', () => {
    const all = cruise(50, [{ id: 'a', clockS: -1 }, { id: 'b' }, { id: 'c' }]);
    const isInHole = (one) =>
      one.receiverId !== 'a' && isWithin(one.timeMs - START_MS, { fromMs: 20_000, toMs: 30_000 });
    const positions = fuseStored(all.filter((one) => !isInHole(one)));
    const tenth = positions.find((position) => position.timeMs === START_MS + 10_000);
    expect(tenth.receptions.map((one) => one.receiverId)).toEqual(['a', 'b', 'c']);
    const filled = positions.filter((position) => position.receiverIds.length === 1);
    expect(secondsOf(filled)).toEqual([22, 22.5, 23, 23.5, 24, 24.5, 25, 25.5, 26, 26.5, 27, 27.5]);
  });

  test('a lone ghost from a second receiver is outvoted', () => {
    const positions = fuseStored([...cruise(20, [{ id: 'b' }]), reading('a', 10.2, { latitude: 62, longitude: 4 })]);
    expect(Math.max(...latitudesOf(positions))).toBeLessThan(51);
  });

  const worlds = fc
    .record({
      seed: fc.nat(),
      parkedS: fc.constantFrom(0, 200),
      receivers: fc.array(
        fc.record({
          clockS: fc.constantFrom(0, 0, 0.2, 1.5, -1.9, 5, -40, 59),
          share: fc.constantFrom(0.02, 0.2, 0.7),
        }),
        { minLength: 1, maxLength: 4 },
      ),
    })
    .map(({ seed, parkedS, receivers }) => {
      const random = seededRandom(seed);
      const named = receivers.map((one, index) => ({ ...one, id: `r${index}` }));
      return cruise(480, named, seed).map((one) => ({
        ...one,
        ...(one.arrivedMs < START_MS + 1000 * parkedS && cruiseAt(parkedS)),
        ...(random() < 0.05 && { latitude: 60 + random() }),
        ...(random() < 0.1 && { altitudeFt: Math.round(random() * 1000) }),
      }));
    });

  test('the order of arrival changes nothing', async () => {
    const property = fc.property(worlds, fc.nat(), (readings, seed) => {
      const random = seededRandom(seed);
      const shuffled = readings.map((one) => [random(), one]).sort(([a], [b]) => a - b);
      expect(JSON.stringify(fuseStored(shuffled.map(([, one]) => one)))).toBe(JSON.stringify(fuseStored(readings)));
    });
    await fc.assert(property, { seed: 1, numRuns: 8 });
  });

  test('a window gives the same positions as the whole', async () => {
    const property = fc.property(worlds, (readings) => {
      const whole = fuseStored(readings);
      for (let fromMs = START_MS; fromMs < START_MS + 480_000; fromMs += 30_000) {
        const period = { fromMs, toMs: fromMs + 30_000 };
        const cut = (list, to) => list.filter((one) => isWithin(one.timeMs, to));
        const part = fuseStored(cut(readings, fusionWindow(period)));
        expect(JSON.stringify(cut(part, period))).toBe(JSON.stringify(cut(whole, period)));
      }
    });
    await fc.assert(property, { seed: 2, numRuns: 12 });
  });
});

describe('as readings arrive', () => {
  test('a position that does not fit is held back until the next bears it out', () => {
    const readings = northwards(62, 50.1, 50.104);
    expect(latitudesOf(fuseLive(readings.slice(0, 2)))).toEqual([62]);
    expect(latitudesOf(fuseLive(readings))).toEqual([62, 50.1, 50.104]);
  });

  test('times never go back, whatever the clocks', async () => {
    const clocks = fc.array(fc.double({ min: -70, max: 70, noNaN: true }), { minLength: 2, maxLength: 4 });
    const property = fc.property(clocks, (clocksS) => {
      const seconds = secondsOf(
        fuseLive(
          cruise(
            120,
            clocksS.map((clockS, id) => ({ id: `r${id}`, clockS, share: 0.5 })),
          ),
        ),
      );
      expect(seconds.length).toBeGreaterThan(50);
      expect(seconds).toEqual(seconds.toSorted((a, b) => a - b));
    });
    await fc.assert(property, { seed: 3, numRuns: 15 });
  });

  test('a flood of receiver ids is not judged line by line, and the track goes on', () => {
    const flood = Array.from({ length: 1000 }, (_, index) => reading(`r${index}`, index / 1000, cruiseAt(index / 100)));
    const positions = fuseLive([...flood, reading('r0', 11, cruiseAt(11))]);
    expect(positions).toHaveLength(33);
    expect(positions.at(-1)).toMatchObject(cruiseAt(11));
  });

  test('another receiver takes over when the reference loses the aircraft', () => {
    const readings = cruise(120, [{ id: 'a' }, { id: 'b', clockS: -3 }]);
    const seconds = secondsOf(
      fuseLive(readings.filter((one) => one.receiverId === 'a' || one.timeMs < START_MS + 60_000)),
    );
    expect(Math.max(...seconds.slice(1).map((second, index) => second - seconds[index]))).toBeLessThan(20);
    expect(seconds.at(-1)).toBe(119.5);
  });
});
