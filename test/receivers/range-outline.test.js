import * as fc from 'fast-check';
import { polygonArea } from '../../src/model/area.js';
import { pointAt } from '../../src/model/geometry.js';
import { outlineGeoJson } from '../../src/model/receivers/range-outline.js';

const SITES = [
  { latitude: 50, longitude: 8 },
  { latitude: -17, longitude: 179.6 },
  { latitude: 65, longitude: -179.2 },
];

test('an outline holds exactly the sectors that were heard, out to their range', async () => {
  const ranges = (values) => fc.array(values, { minLength: 72, maxLength: 72 });
  const rangeKm = fc.integer({ min: 20, max: 400 });
  const property = fc.property(
    fc.constantFrom(...SITES),
    fc.oneof(ranges(rangeKm), ranges(fc.option(rangeKm))),
    (site, rangesKm) => {
      const reaches = rangesKm.flatMap((km, index) =>
        km === null ? [] : { ...site, bearingDeg: index * 5, rangeKm: km },
      );
      const [{ geometry }] = outlineGeoJson(reaches, 5).features;
      const areas = geometry.coordinates.map(([ring]) =>
        polygonArea(ring.map(([longitude, latitude]) => ({ latitude, longitude }))),
      );
      const holds = (index, km) => areas.some((area) => area.contains(pointAt(site, index * 5 + 2.5, km)));
      expect(rangesKm.map((km, index) => holds(index, (km ?? 20) * 0.97))).toEqual(rangesKm.map((km) => km !== null));
      expect(rangesKm.some((km, index) => holds(index, (km ?? 20) * 1.03))).toBe(false);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 30 });
});
