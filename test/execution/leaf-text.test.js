import * as fc from 'fast-check';
import { GraphQLFloat, GraphQLString } from 'graphql';
import { leafText } from '../../src/server/execution/leaf-text.js';

const SEEDED = { seed: 6, numRuns: 5000 };

test('a number is written as JSON.stringify writes it', async () => {
  const decimals = fc
    .tuple(fc.oneof(fc.integer(), fc.maxSafeInteger()), fc.integer({ min: 0, max: 12 }))
    .map(([digits, places]) => digits / 10 ** places);
  const examples = [-0, 1e-6, -1e-6, 1e-7, 0.001, 0.1 + 0.2, 179.999999, -0.000_25, 999_999_999.999_999, 1e21];
  await fc.assert(
    fc.property(fc.oneof(decimals, fc.double({ noNaN: true, noDefaultInfinity: true })), (number) => {
      expect(leafText(GraphQLFloat, number)).toBe(JSON.stringify(number));
    }),
    { ...SEEDED, examples: examples.map((number) => [number]) },
  );
});

test('text is written as JSON.stringify writes it', async () => {
  const characters = Array.from({ length: 256 }, (_, code) => String.fromCharCode(code));
  await fc.assert(
    fc.property(fc.string(), (text) => {
      expect(leafText(GraphQLString, text)).toBe(JSON.stringify(text));
    }),
    { ...SEEDED, examples: [...characters, '\ud800', '\u2028', '✈'].map((character) => [`a${character}`]) },
  );
});
