import { splitLine, splitPolygon } from '../../src/model/geo-json.js';

const points = (...pairs) => pairs.map(([longitude, latitude]) => ({ latitude, longitude }));

/** In square degrees; positive if anticlockwise. */
const areaOf = ([ring]) =>
  ring.slice(1).reduce((sum, [x, y], index) => sum + ((ring[index][0] - x) * (ring[index][1] + y)) / 2, 0);

test('a line is cut where it crosses the antimeridian', () => {
  const lines = splitLine(points([179, 10], [-177, 14], [177, 14]));
  expect(lines.map((line) => line.join(' '))).toEqual(['179,10 180,11', '-180,11 -177,14 -180,14', '180,14 177,14']);
});

test.each([
  ['a plain square', points([0, 0], [2, 0], [2, 2], [0, 2]), [4]],
  ['a square on the antimeridian', points([179, 0], [-177, 0], [-177, 2], [179, 2]), [2, 6]],
  [
    'a fork across it',
    points([178, 0], [-178, 0], [-178, 1], [179, 1], [179, 2], [-178, 2], [-178, 3], [178, 3]),
    [2, 2, 5],
  ],
  ['a ring around the north pole', points([0, 80], [120, 80], [-120, 80]), [3600]],
  ['a ring around the south pole', points([0, -85], [120, -85], [-120, -85]), [1800]],
])('%s becomes closed, anticlockwise rings', (_, corners, areas) => {
  for (const polygons of [splitPolygon(corners), splitPolygon(corners.toReversed())]) {
    expect(polygons.map(areaOf).sort((a, b) => a - b)).toEqual(areas);
    for (const [ring] of polygons) expect(ring.at(-1)).toEqual(ring[0]);
  }
});
