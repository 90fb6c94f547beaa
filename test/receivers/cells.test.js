import * as fc from 'fast-check';
import { cellToParent, latLngToCell } from 'h3-js';
import { circleArea } from '../../src/model/area.js';
import { cellsNear } from '../../src/model/cells.js';

test('the cells near an area hold the ancestor of every fine cell in it, at the poles and the antimeridian too', async () => {
  const degrees = (limit) => fc.integer({ min: -100 * limit, max: 100 * limit }).map((hundredths) => hundredths / 100);
  const property = fc.property(degrees(90), degrees(180), fc.nat(2), (latitude, longitude, resolution) => {
    const ancestor = cellToParent(latLngToCell(latitude, longitude, 5), resolution);
    expect(cellsNear(circleArea({ latitude, longitude }, 1), resolution)).toContain(ancestor);
  });
  await fc.assert(property, {
    seed: 1,
    numRuns: 300,
    examples: [
      [90, 0, 2],
      [-90, 0, 2],
      [10, 180, 2],
    ],
  });
});
