import * as fc from 'fast-check';
import { sampleOffsets } from '../../src/cli/audit/sample-offsets.js';

test('a sample stays inside its range, repeats nothing, and is about the size asked for', async () => {
  const chance = fc.double({ min: 0, max: 1, maxExcluded: true, noNaN: true });
  const property = fc.property(fc.nat(1e6), fc.nat(3000), fc.nat(4000), chance, (firstOffset, extra, size, random) => {
    const runs = sampleOffsets([{ partition: 0, firstOffset, lastOffset: firstOffset + extra }], size, () => random);
    let [next, count] = [firstOffset, 0];
    for (const run of runs) {
      expect(run.firstOffset).toBeGreaterThanOrEqual(next);
      next = run.lastOffset + 1;
      count += next - run.firstOffset;
    }
    expect(next).toBeLessThanOrEqual(firstOffset + extra + 1);
    expect(Math.abs(count - Math.min(size, extra + 1))).toBeLessThanOrEqual(runs.length);
  });
  await fc.assert(property, { seed: 1 });
});
