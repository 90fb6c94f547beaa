import * as fc from 'fast-check';
import { buildSchema, getIntrospectionQuery } from 'graphql';
import { executeOperation } from '../../src/server/execution/execute-operation.js';
import { ours, reference, textOf, toOperation } from './both-ways.js';
import { randomOperation } from './random-operation.js';

const FIELDS = `
  text: String, sureText: String!, number(plus: Int! = 0): Float, sureNumber: Int!, flag: Boolean, colour: Colour
  texts: [String], sureTexts: [String!]!, one: Thing, sureOne: Thing!, many: [Thing], sureMany: [Thing!]!, grid: [[Thing!]]`;
const schema = buildSchema(`
  enum Colour { RED, GREEN }
  type Thing { ${FIELDS} }
  type Query { ${FIELDS} }
  type Mutation { ${FIELDS} }`);

const LEAVES = {
  String: ['', 'plain', 'a "quote", a \\ and a\nbreak', 'Zürich ✈ \ud800', 7],
  Float: [0, -0, 1e21, 0.1 + 0.2, NaN],
  Int: [1, -5, 2 ** 30, 0, 1.5],
  Boolean: [true, false],
  Colour: ['RED', 'GREEN', 'RED', 'BLUE'],
};

/** Each place has a fixed fate: a value, null, an error that is thrown or returned, and each of those also late. */
function valueAt(type, seed) {
  const roll = (sides) => (seed = (Math.imul(seed, 1_103_515_245) + 12_345) >>> 1) && (seed >>> 8) % sides;
  const fate = roll(24);
  const isLate = roll(3) === 0;
  const inner = String(type).endsWith('!') ? type.ofType : type;
  let value = { seed };
  if (fate === 0) value = null;
  else if (fate === 1) value = new Error(`Failure ${seed}`);
  else if (inner.ofType) value = Array.from({ length: roll(4) }, (_, at) => valueAt(inner.ofType, seed + at));
  else if (LEAVES[inner]) value = LEAVES[inner][roll(LEAVES[inner].length)];
  return isLate ? Promise.resolve(value) : value;
}

for (const name of ['Thing', 'Query', 'Mutation']) {
  Object.values(schema.getType(name).getFields()).forEach((field, index) => {
    field.resolve = (source, { plus = 0 }, context) => {
      const seed = (source ?? context).seed * 31 + index + plus;
      if (seed % 47 === 0) throw new Error(`Thrown ${seed}`);
      return seed % 53 === 0 ? Promise.reject(new Error(`Rejected ${seed}`)) : valueAt(field.type, seed);
    };
  });
}

const choices = (type) => [...Object.keys(type.getFields()), 'number(plus: 2)', 'number(plus: $plus)'];

describe('the executor', () => {
  test.each(['query', 'mutation'])(
    'gives the bytes of graphql-js for any %s, whatever fails and when',
    async (kind) => {
      const seen = { withErrors: 0, whole: 0, nulled: 0 };
      const property = fc.property(fc.gen(), fc.nat(), fc.constantFrom(1, null), async (gen, seed, plus) => {
        const draw = (count) => gen(fc.integer, { min: 0, max: count - 1 });
        const type = schema.getRootType(kind);
        const request = randomOperation(draw, { kind, type, choices, declared: { plus: 'Int = 3' } });
        request.variables.plus = plus;
        const expected = await reference(schema, request, { seed });
        expect(await ours(schema, request, { seed })).toBe(expected);
        const { data, errors } = JSON.parse(expected);
        seen[!data ? 'nulled' : errors ? 'withErrors' : 'whole']++;
      });
      await fc.assert(property, { seed: 6, numRuns: 300 });
      expect(Math.min(...Object.values(seen))).toBeGreaterThan(20);
    },
  );

  test('follows the variables when one parsed operation is run again and again', async () => {
    const query = `query ($root: Int = 1, $inner: Int = 2, $show: Boolean! = true) {
      number(plus: $root) sureMany { text @include(if: $show) number(plus: $inner) } }`;
    const parsed = toOperation(schema, { query });
    const plus = fc.constantFrom(null, 5, 6);
    const anyVariables = fc.record({ root: plus, inner: plus, show: fc.boolean() }, { requiredKeys: [] });
    for (const [seed, variables] of (await fc.sample(anyVariables, { seed: 6, numRuns: 100 })).entries()) {
      const operation = { ...parsed, variables: toOperation(schema, { query, variables }).variables };
      const expected = await reference(schema, { query, variables }, { seed });
      expect(textOf(await executeOperation(operation, { seed }))).toBe(expected);
    }
  });

  test('gives the data of graphql-js however often it pauses', async () => {
    let pauseCount = 0;
    const property = fc.property(fc.gen(), fc.nat(), async (gen, seed) => {
      const draw = (count) => gen(fc.integer, { min: 0, max: count - 1 });
      const request = randomOperation(draw, {
        kind: 'query',
        type: schema.getQueryType(),
        choices,
        declared: { plus: 'Int = 3' },
      });
      let isOver = false;
      const scheduler = { isSliceOver: () => (isOver = !isOver), waitForNextSlice: async () => void pauseCount++ };
      const { data } = await executeOperation(toOperation(schema, request), { seed }, undefined, scheduler);
      expect(data).toBe(JSON.stringify(JSON.parse(await reference(schema, request, { seed })).data));
    });
    await fc.assert(property, { seed: 6, numRuns: 100 });
    expect(pauseCount).toBeGreaterThan(100);
  });

  describe('with long lists', () => {
    const lists = buildSchema('type Query { rows: [Row] } type Row { id: Int!, late: Int, cells: [Int!]! }');
    const createRow = (id) => ({
      id: id % 97 === 0 ? null : id,
      late: () => (id % 3 === 0 ? Promise.resolve(id) : id),
      cells: Array.from({ length: id % 500 }, (_, index) => index),
    });
    lists.getQueryType().getFields().rows.resolve = () =>
      Array.from({ length: 2000 }, (_, id) => (id % 611 === 610 ? Promise.reject(new Error('No row')) : createRow(id)));
    const request = { query: '{ a: rows { id cells } b: rows { late id } }' };
    const execute = (waitForNextSlice) => {
      let isOver = false;
      const scheduler = { isSliceOver: () => (isOver = !isOver), waitForNextSlice };
      return executeOperation(toOperation(lists, request), {}, undefined, scheduler);
    };

    test('resumes each where it paused, with the same errors', async () => {
      const getOutcome = (json) => {
        const { data, errors } = JSON.parse(json);
        return { data, errorPaths: errors.map(({ path }) => path.join()).sort() };
      };
      const waitForNextSlice = jest.fn(() => new Promise(setImmediate));
      expect(getOutcome(textOf(await execute(waitForNextSlice)))).toEqual(
        getOutcome(await reference(lists, request, {})),
      );
      expect(waitForNextSlice.mock.calls.length).toBeGreaterThan(100);
    });

    test("ends with the scheduler's error alone", async () => {
      let sliceCount = 0;
      const { data, errors } = await execute(() =>
        ++sliceCount < 5 ? Promise.resolve() : Promise.reject(new Error('Stop')),
      );
      expect([data, errors.map(({ message }) => message), sliceCount]).toEqual(['null', ['Stop'], 5]);
    });
  });

  test('answers introspection', async () => {
    const request = { query: getIntrospectionQuery() };
    expect(await ours(schema, request, {})).toBe(await reference(schema, request, {}));
  });

  test('refuses an answer that aliases have multiplied, and stops executing it', async () => {
    const wide = buildSchema('type Query { rows: [Row!]! } type Row { text: String! }');
    const text = jest.fn(() => 'x'.repeat(100_000));
    wide.getQueryType().getFields().rows.resolve = () => Array.from({ length: 100_000 }, () => ({ text }));
    const { data, errors } = JSON.parse(await ours(wide, { query: '{ rows { a: text b: text } }' }, {}));
    expect(data).toBeNull();
    expect(errors.map((error) => error.extensions.code)).toEqual(['LIMIT_EXCEEDED']);
    expect(text.mock.calls.length).toBeLessThan(1000);
  });
});
