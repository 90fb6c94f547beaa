import { thin } from '../../src/model/thin.js';
import { summarize } from '../../src/model/track.js';

const path = (count, placeOf) =>
  Array.from({ length: count }, (_, index) => ({ timeMs: 1000 * index, ...placeOf(index) }));
const thinned = (points, count) => thin(points, summarize(points).gaps, count);

const dogleg = (index) => ({ latitude: 0.001 * Math.min(index, 130), longitude: 0.001 * Math.max(0, index - 130) });

test('the ends and the corner are the last to go', () => {
  expect(thinned(path(1000, dogleg), 2)).toEqual([0, 999]);
  expect(thinned(path(1000, dogleg), 3)).toEqual([0, 130, 999]);
});

test('the far end of a there-and-back is kept', () => {
  expect(
    thinned(
      path(101, (index) => ({ latitude: 0.01 * Math.abs(index - 70), longitude: 0 })),
      3,
    ),
  ).toEqual([0, 70, 100]);
});

test('the antimeridian is no corner', () => {
  const across = path(1000, (index) => ({
    ...dogleg(index),
    longitude: ((359.5 + dogleg(index).longitude) % 360) - 180,
  }));
  expect(thinned(across, 3)).toEqual([0, 130, 999]);
});

test('the ends of gaps are kept, the longest first', () => {
  const points = path(1000, dogleg).filter(
    (_, index) => !(index > 300 && index < 400) && !(index > 600 && index < 800),
  );
  const secondsKept = (count) => thinned(points, count).map((index) => points[index].timeMs / 1000);
  expect(secondsKept(4)).toEqual([0, 600, 800, 999]);
  expect(secondsKept(7)).toEqual([0, 130, 300, 400, 600, 800, 999]);
});

test('a parked aircraft is thinned evenly', () => {
  expect(
    thinned(
      path(101, () => ({ latitude: 50, longitude: 4 })),
      5,
    ),
  ).toEqual([0, 25, 50, 75, 100]);
});

test('a zigzag that splits worst still has its count and its ends', () => {
  const kept = thinned(
    path(50_000, (index) => ({ latitude: (index % 2) * 1e-4 * index, longitude: 1e-5 * index })),
    1000,
  );
  expect([kept.length, kept[0], kept.at(-1)]).toEqual([1000, 0, 49_999]);
});
