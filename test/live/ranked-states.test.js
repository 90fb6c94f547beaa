import * as fc from 'fast-check';
import { RankedStates } from '../../src/live/ranked-states.js';
import { boxArea, circleArea, polygonArea } from '../../src/model/area.js';

const degrees = (limit) =>
  fc.oneof(
    fc.constantFrom(-limit, 0, limit),
    fc.integer({ min: -limit, max: limit }),
    fc.integer({ min: -1000 * limit, max: 1000 * limit }).map((thousandths) => thousandths / 1000),
  );
const point = fc.record({ latitude: degrees(90), longitude: degrees(180) });
const NOWHERE = { latitude: null, longitude: null };
const area = fc.oneof(
  fc.tuple(degrees(90), degrees(90), degrees(540), degrees(540)).map(([one, other, west, east]) => {
    return boxArea({ south: Math.min(one, other), north: Math.max(one, other), west, east });
  }),
  fc.tuple(point, fc.nat(21_000)).map(([center, radiusKm]) => circleArea(center, radiusKm)),
  fc.array(point, { minLength: 3 }).map(polygonArea),
);

test('an area holds the states that a scan finds, by address, however they have come, moved and gone', async () => {
  const change = fc.tuple(fc.nat(150), fc.oneof({ arbitrary: point, weight: 4 }, fc.constantFrom(NOWHERE, 'gone')));
  const step = fc.record({ changes: fc.array(change, { size: 'medium' }), onlyMoves: fc.boolean(), area });
  const property = fc.property(fc.array(step), (steps) => {
    const states = new RankedStates();
    const present = new Map();
    for (const { changes, onlyMoves, area } of steps) {
      for (const [number, place] of changes) {
        const address = number.toString(16);
        if (onlyMoves && (place === 'gone' || !present.has(address))) continue;
        if (place !== 'gone') states.set(present.set(address, { address, ...place }).get(address));
        else if (present.delete(address)) states.delete(address);
        expect(states.get(address)).toBe(present.get(address) ?? null);
      }
      const all = [...present.keys()].sort().map((address) => present.get(address));
      const located = all.filter(({ latitude }) => latitude !== null);
      expect(states.inside(area)).toEqual(located.filter(area.contains));
      const named = new Set(changes.map(([number]) => number.toString(16)));
      expect(states.among(named)).toEqual(all.filter(({ address }) => named.has(address)));
      expect([states.all(), states.size, states.locatedCount]).toEqual([all, all.length, located.length]);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});
