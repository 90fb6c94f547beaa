import * as fc from 'fast-check';
import { FIELD_RULES } from '../../src/model/fusion/fields.js';
import { fuseState } from '../../src/model/fusion/fuse-state.js';
import { LiveFusion } from '../../src/model/fusion/live-fusion.js';
import { compareMessages } from '../../src/model/message.js';
import { ADDRESS, cruise, cruiseAt, fuseLive, fuseStored, reading, START_MS } from './readings.js';

const at = (second) => START_MS + 1000 * second;

function liveState(readings, second) {
  const fusion = new LiveFusion(ADDRESS);
  fuseLive(readings, fusion);
  return fusion.state(at(second));
}

describe.each([
  ['a past state', (readings, second) => fuseState(ADDRESS, at(second), readings)],
  ['the live state', liveState],
])('%s', (_, stateOf) => {
  test('takes each field from its newest line, and names that line', () => {
    const readings = [
      reading('a', 0, { callsign: 'EIN12' }),
      reading('b', 3, { altitudeFt: 1525 }),
      reading('a', 2, { ...cruiseAt(2), altitudeFt: 1500, onGround: false }),
      reading('a', 4, { groundSpeedKt: 140 }),
    ];
    const state = stateOf(readings, 5);
    expect(state).toMatchObject({
      callsign: 'EIN12',
      altitudeFt: 1525,
      groundSpeedKt: 140,
      squawk: null,
      ...cruiseAt(2),
    });
    expect(state).toMatchObject({ lastSeenMs: at(4), positionTimeMs: at(2), receiverIds: ['a', 'b'] });
    const [CALLSIGN, ALTITUDE, POSITION, GROUND_SPEED] = readings;
    expect(state.sources).toEqual({ CALLSIGN, ALTITUDE, POSITION, GROUND_SPEED, ON_GROUND: POSITION });
  });

  test.each(Object.entries(FIELD_RULES))('takes %s from a line that holds nothing else', (field, { property }) => {
    const only = reading('a', 0, { [property]: 0 });
    expect(stateOf([only], 1)).toMatchObject({ [property]: 0, sources: { [field]: only } });
  });

  test('forgets motion after a minute and the callsign after ten', () => {
    const first = reading('a', 0, { ...cruiseAt(0), altitudeFt: 1500, callsign: 'EIN12' });
    const after = (second) => stateOf([first, reading('b', second, {})], second);
    expect(after(59.999)).toMatchObject({ altitudeFt: 1500, source: 'ADSB', receiverIds: ['a', 'b'] });
    expect(after(60)).toMatchObject({ altitudeFt: null, latitude: null, receptions: [], receiverIds: ['b'] });
    expect([after(599.999).callsign, after(600).callsign]).toEqual(['EIN12', null]);
  });

  test('is null after a minute of silence', () => {
    expect(stateOf([reading('a', 0, { callsign: 'EIN12' })], 60)).toBeNull();
  });

  test('is airborne after an airborne position with an empty ground flag', () => {
    const rolling = reading('a', 0, { ...cruiseAt(0), onGround: true });
    const climbing = reading('a', 5, { ...cruiseAt(5), altitudeFt: 300 });
    expect(stateOf([rolling], 6).onGround).toBe(true);
    expect(stateOf([rolling, climbing], 6).onGround).toBe(false);
    expect(stateOf([climbing, reading('a', 6, { onGround: true })], 6).onGround).toBe(true);
  });

  test('keeps an emergency until the squawk changes, whatever other lines flag', () => {
    const readings = [0, 1].flatMap((second) => [
      reading('a', second, { squawk: '7700', emergency: true }),
      reading('a', second + 0.5, { emergency: false }),
    ]);
    expect(stateOf(readings, 2).emergency).toBe(true);
    expect(stateOf([...readings, reading('a', 2, { squawk: '1000', emergency: false })], 2).emergency).toBe(false);
  });

  const NORMAL = { squawk: '5500', emergency: false };
  const HIJACK = { squawk: '7500', emergency: true };
  const [FLAG_ON, FLAG_OFF] = [{ emergency: true }, { emergency: false }];
  test.each([
    ['one garbled squawk', [NORMAL, HIJACK], NORMAL],
    [
      'two garbled squawks with a good one between',
      [HIJACK, { squawk: '5500' }, HIJACK],
      { squawk: '5500', emergency: null },
    ],
    ['one garbled flag', [FLAG_OFF, FLAG_ON], FLAG_OFF],
    ['one garbled flag beside a good squawk', [NORMAL, { ...NORMAL, ...FLAG_ON }], NORMAL],
    ['an only squawk', [HIJACK], { squawk: '7500', emergency: null }],
    ['two squawks in a row', [NORMAL, HIJACK, HIJACK], HIJACK],
    ['two flags in a row', [NORMAL, FLAG_ON, FLAG_ON], { ...NORMAL, ...FLAG_ON }],
  ])('confirms an emergency only by a second line: %s', (_, lines, expected) => {
    const readings = lines.map((values, second) => reading('a', second, values));
    expect(stateOf(readings, 5)).toMatchObject(expected);
  });

  test('takes no confirmation of an emergency from a duplicate or a relay of the line', () => {
    const readings = [
      reading('a', 0, NORMAL),
      reading('a', 1, HIJACK),
      reading('a', 1, HIJACK),
      reading('b', 1.2, HIJACK),
    ];
    expect(stateOf(readings, 2)).toMatchObject(NORMAL);
  });

  test('confirms an emergency although another receiver repeats the old squawk', () => {
    const readings = [reading('a', 0, HIJACK), reading('b', 1, NORMAL), reading('a', 2, HIJACK)];
    expect(stateOf(readings, 2)).toMatchObject(HIJACK);
  });

  test('has the same squawk and emergency in any order of arrival', () => {
    const lineValues = fc.constantFrom(NORMAL, HIJACK, HIJACK, FLAG_ON, FLAG_OFF, { squawk: '1000' });
    const arrivals = fc
      .array(fc.tuple(fc.constantFrom('a', 'b'), fc.nat(8), lineValues), { minLength: 1 })
      .map((rows) => rows.map((row) => reading(...row)));
    const property = fc.property(arrivals, fc.integer({ min: 8, max: 70 }), (readings, second) => {
      const expected = fuseState(ADDRESS, at(second), readings.toSorted(compareMessages));
      expect(stateOf(readings, second)?.sources).toEqual(expected?.sources);
    });
    fc.assert(property, { seed: 13, numRuns: 500 });
  });

  test('lists every copy of its position, earliest first', () => {
    const copies = [reading('b', 1.1, cruiseAt(1)), reading('a', 1, cruiseAt(1))];
    expect(stateOf(copies, 2).receptions).toEqual(copies.toReversed());
  });

  test('takes no motion from an outvoted receiver, but does take its callsign', () => {
    const heard = cruise(30, [{ id: 'a' }, { id: 'b' }, { id: 'c', clockS: -5 }]);
    const more = [reading('a', 24, { trackDeg: 60 }), reading('c', 25, { trackDeg: 75, callsign: 'EIN12' })];
    expect(stateOf([...heard, ...more], 30)).toMatchObject({ trackDeg: 60, callsign: 'EIN12' });
  });
});

test('a past state knows nothing of what came later', () => {
  const readings = [reading('a', 0, { altitudeFt: 1500 }), reading('a', 1.001, { altitudeFt: 1525 })];
  expect(fuseState(ADDRESS, at(1), readings)).toMatchObject({ altitudeFt: 1500, lastSeenMs: at(0), atMs: at(1) });
});

test('a position has the values of its own line, and the rest from before it', () => {
  const [position] = fuseStored([
    reading('a', 0, { callsign: 'EIN12', groundSpeedKt: 140 }),
    reading('a', 1, { ...cruiseAt(1), altitudeFt: 1500 }),
    reading('b', 1, { altitudeFt: 1525 }),
    reading('a', 2, { groundSpeedKt: 150 }),
  ]);
  expect(position).toMatchObject({ callsign: 'EIN12', groundSpeedKt: 140, altitudeFt: 1500, onGround: false });
});

test('the live state stays the same object until a line arrives or a value expires', () => {
  const fusion = new LiveFusion(ADDRESS);
  fuseLive([reading('a', 0, { altitudeFt: 1500 }), reading('a', 30, { groundSpeedKt: 140 })], fusion);
  const state = fusion.state(at(30));
  expect(fusion.state(at(59))).toBe(state);
  expect(fusion.state(at(60))).toMatchObject({ altitudeFt: null, groundSpeedKt: 140 });
  expect(state.altitudeFt).toBe(1500);
});

test('a live emergency ends when its confirmation expires', () => {
  const fusion = new LiveFusion(ADDRESS);
  fuseLive([reading('a', 0, { emergency: true }), reading('a', 30, { emergency: true })], fusion);
  fuseLive([reading('b', 31, {})], fusion);
  expect([59, 60].map((second) => fusion.state(at(second)).emergency)).toEqual([true, null]);
});

test('a clock in the future neither pins the live state nor hides other receivers', () => {
  const future = reading('a', 3600, { ...cruiseAt(0), altitudeFt: 1500, arrivedMs: at(0) });
  expect(liveState([future], 60)).toBeNull();
  const state = liveState([future, reading('b', 1, { ...cruiseAt(1), altitudeFt: 1525 })], 2);
  expect(state).toMatchObject({ ...cruiseAt(1), altitudeFt: 1525, lastSeenMs: at(1) });
});
