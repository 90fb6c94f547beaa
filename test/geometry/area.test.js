import * as fc from 'fast-check';
import { boxArea, circleArea, polygonArea } from '../../src/model/area.js';
import { distanceKm, pointAt } from '../../src/model/geometry.js';

const points = (...pairs) => pairs.map(([latitude, longitude]) => ({ latitude, longitude }));
const holds = (area, ...pairs) => points(...pairs).map((point) => area.contains(point));

test.each([
  [179, -179],
  [179, 181],
  [-181, -179],
  [539, 541],
])('a box from %d to %d crosses the antimeridian', (west, east) => {
  const area = boxArea({ south: 9, west, north: 11, east });
  expect(holds(area, [10, 179.99], [10, -179.99], [10, 0], [12, 180])).toEqual([true, true, false, false]);
});

test('a box wider than the globe holds every longitude', () => {
  expect(holds(boxArea({ south: -10, west: -250, north: 10, east: 200 }), [0, 0], [0, 130], [0, -180])).toEqual([
    true,
    true,
    true,
  ]);
});

test('a circle holds exactly what is within its radius, at the poles and the antimeridian too', async () => {
  const degrees = (limit) => fc.double({ min: -limit, max: limit, noNaN: true });
  const centers = fc.record({ latitude: degrees(90), longitude: degrees(180) });
  const radii = fc.constantFrom(1, 300, 5000, 15_000, 30_000);
  const property = fc.property(
    centers,
    radii,
    degrees(180),
    fc.constantFrom(0.5, 0.999, 1.001),
    (center, radiusKm, courseDeg, share) => {
      const point = pointAt(center, courseDeg, radiusKm * share);
      return circleArea(center, radiusKm).contains(point) === distanceKm(center, point) <= radiusKm;
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 3000 });
});

test('a concave polygon across the antimeridian leaves its notch out', () => {
  const corners = points([0, 170], [0, -170], [10, -170], [2, 180], [10, 170]);
  for (const area of [polygonArea(corners), polygonArea(corners.toReversed())]) {
    expect(holds(area, [1, 179], [1, -179], [8, -171], [8, 179], [1, 0])).toEqual([true, true, true, false, false]);
  }
});

test.each([1, -1])('a ring around the globe holds its nearer pole', (side) => {
  const area = polygonArea(points([80 * side, 10], [80 * side, 130], [80 * side, -110]));
  const answers = holds(area, [85 * side, 10], [85 * side, -179], [89.9 * side, 9], [75 * side, 0], [-85 * side, 0]);
  expect(answers).toEqual([true, true, true, false, false]);
});

test('a polygon from -180 to 180 is a band around the globe', () => {
  const area = polygonArea(points([10, -180], [10, 180], [20, 180], [20, -180]));
  expect(holds(area, [15, 0], [15, 179], [25, 0])).toEqual([true, true, false]);
});
