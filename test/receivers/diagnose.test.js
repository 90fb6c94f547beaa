import { compareClocks } from '../../src/model/receivers/diagnoses/compare-clocks.js';
import { diagnose } from '../../src/model/receivers/diagnoses/diagnose.js';

const DUBLIN = { latitude: 53.4, longitude: -6.3 };
const stay = (location, firstMinute = 0, lastMinute = 9) => ({
  location,
  firstMs: firstMinute * 60_000,
  lastMs: lastMinute * 60_000,
});
const HEALTHY = {
  id: 'a',
  intake: { messageCount: 1000, rejectedCount: 3, failedChecks: [{ check: 'SHAPE', count: 3 }] },
  stays: [stay(DUBLIN)],
  heard: [{ ...DUBLIN, positionCount: 500 }],
  leastDelaysMs: [],
  clockOffsets: new Map(),
};
const findings = (changes) => diagnose({ ...HEALTHY, ...changes }).map(({ code, detail }) => `${code}: ${detail}`);
const only = (words) => [expect.stringMatching(words)];

/** One aircraft for each group of receivers, given as their clocks' errors in seconds. */
function offsetsOf(...groups) {
  const stampsOf = (errors) =>
    Object.entries(errors).flatMap(([receiverId, seconds]) =>
      Array.from({ length: 10 }, (_, step) => ({
        receiverId,
        timeMs: (step + seconds) * 1000,
        latitude: step / 500,
        longitude: 1,
      })),
    );
  return compareClocks(groups.map(stampsOf));
}

describe('a clock', () => {
  test('that is steadily behind the server is off', () => {
    expect(findings({ leastDelaysMs: [90_020, 90_310, 90_150] })).toEqual(
      only("CLOCK_OFF: .* 90.0 s behind the server's"),
    );
  });

  test.each([
    ['a backlog that drains', [1_800_000, 1_200_000, 600_000, 40]],
    ['a burst that waited in a buffer across a bucket edge', [50, 400_000, 400_500, 60]],
    ['a slow link', [4000, 4100, 4050]],
  ])('is not blamed for %s', (_, leastDelaysMs) => {
    expect(findings({ leastDelaysMs })).toEqual([]);
  });

  test('that disagrees with its only peer is in doubt, unless the server vouches for it', () => {
    const clockOffsets = offsetsOf({ a: 0, b: 30 });
    expect(findings({ clockOffsets })).toEqual(only('30.0 s behind "b". No other receiver shows which'));
    expect(findings({ clockOffsets, leastDelaysMs: [80] })).toEqual([]);
  });

  test('is not blamed when its only peer disagrees with others too', () => {
    const clockOffsets = offsetsOf({ a: 0, b: 30 }, { b: 30, c: 0, d: 0 });
    expect(findings({ clockOffsets })).toEqual([]);
    expect(findings({ clockOffsets, id: 'b' })).toEqual(only('30.0 s ahead of "a", "c", "d"'));
  });

  test('is not judged by an aircraft that stands still', () => {
    const stamps = [0, 1, 2, 3, 4, 5].flatMap((place) =>
      [0, 1, 60].map((second) => ({
        receiverId: second < 60 ? 'a' : 'b',
        timeMs: second * 1000,
        latitude: place,
        longitude: 1,
      })),
    );
    expect(findings({ clockOffsets: compareClocks([stamps]) })).toEqual([]);
  });
});

test.each([
  [{ latitude: 53.4, longitude: 6.3 }, 'longitude seems to have the wrong sign .*: declare 53.4,-6.3'],
  [{ latitude: -53.4, longitude: -6.3 }, 'latitude seems to have the wrong sign .*: declare 53.4,-6.3'],
  [{ latitude: 10, longitude: 100 }, 'hears aircraft around 53,-6, .* Correct'],
])('the location %j is wrong for Dublin', (location, words) => {
  expect(findings({ stays: [stay(location)] })).toEqual(only(`WRONG_LOCATION: .*${words}`));
});

test('a location that was missing and has been set is no fault', () => {
  expect(findings({ stays: [stay(null, 0, 4), stay(DUBLIN, 4, 9)] })).toEqual([]);
});

test('two sites that declare the same location are found by what they hear', () => {
  const heard = [...HEALTHY.heard, { latitude: 40, longitude: -74, positionCount: 300 }];
  expect(findings({ heard })).toEqual(only('SHARED_ID: 38% of its positions'));
});

test.each(['unknown', '<client id>', '$CLIENT_ID', 'my-receiver', 'CHANGE_ME', 'localhost'])(
  '%s is a placeholder',
  (id) => {
    expect(findings({ id })).toEqual(only('PLACEHOLDER_ID'));
  },
);

test.each(['receiver-7', 'station-road', 'raspberrypi-attic'])('%s is a name', (id) => {
  expect(findings({ id })).toEqual([]);
});

test('a few cut lines of a quiet receiver are no fault', () => {
  expect(findings({ intake: { ...HEALTHY.intake, messageCount: 12 } })).toEqual([]);
});
