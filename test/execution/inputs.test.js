import * as fc from 'fast-check';
import * as graphql from 'graphql';
import { argumentValues } from '../../src/server/inputs/argument-values.js';
import { variableValues } from '../../src/server/inputs/variable-values.js';

const schema = graphql.buildSchema(`
  enum Side { LEFT RIGHT }
  input Corner { x: Float!, y: Int! = 7, side: Side = LEFT, name: ID }
  input Shape @oneOf { corner: Corner, corners: [Corner!], grid: [[Int]] }
  type Query { draw(shape: Shape, corner: Corner! = { x: 1 }, sizes: [Int!] = [1], gaps: [Int], count: Int! = 3): Int }`);
const draw = schema.getQueryType().getFields().draw;

/** Mostly of the type, and now and then wrong in any one place. */
function valuesOf(wrapped) {
  const type = graphql.getNullableType(wrapped);
  const wrong = fc.constantFrom(null, null, 'LEFT', 1.5, true, [], {}, [null], { stray: 1 });
  return fc.oneof({ arbitrary: rightValuesOf(type), weight: 8 }, wrong);
}

function rightValuesOf(type) {
  if (graphql.isListType(type))
    return fc.oneof(fc.array(valuesOf(type.ofType), { maxLength: 2 }), valuesOf(type.ofType));
  if (graphql.isLeafType(type)) return type.name === 'Side' ? fc.constantFrom('LEFT', 'RIGHT') : fc.nat(9);
  const members = Object.values(type.getFields()).map((field) => [field.name, valuesOf(field.type)]);
  const some = fc.record(Object.fromEntries(members), { requiredKeys: type.isOneOf ? [] : ['x'] });
  return type.isOneOf ? fc.oneof(some, ...members.map(([name, value]) => fc.record({ [name]: value }))) : some;
}

function outcome(run) {
  try {
    return JSON.stringify(run());
  } catch (error) {
    return JSON.stringify({ thrown: error });
  }
}

test.each([
  ['shape: $a, corner: $b, sizes: $c, gaps: $d', '$a: Shape, $b: Corner, $c: [Int!], $d: [Int] = 4'],
  ['shape: { corners: [$a, { x: $b, y: $c, side: $d }] }', '$a: Corner!, $b: Float = 2, $c: Int, $d: Side'],
  ['shape: { corners: { x: 1, name: $a } }, gaps: [$b, null, 2], sizes: [$c]', '$a: ID, $b: Int, $c: Int = 1'],
  ['shape: { grid: [$a, 3, null, [$b]] }, sizes: 5, gaps: null', '$a: [Int], $b: Int'],
  ['shape: { corner: $__proto__ }, count: $constructor', '$__proto__: Corner!, $constructor: Int'],
])('gives the values and the errors of graphql-js for %s', async (args, declared) => {
  const document = graphql.parse(`query (${declared}) { draw(${args}) }`);
  expect(graphql.validate(schema, document)).toEqual([]);
  const [operation] = document.definitions;
  const [node] = operation.selectionSet.selections;
  const given = operation.variableDefinitions.map(({ variable, type }) => {
    const entry = fc.tuple(fc.constant(variable.name.value), valuesOf(graphql.typeFromAST(schema, type)));
    return fc.option(entry, { freq: 4 });
  });
  const counts = { accepted: 0, refused: 0 };
  const property = fc.property(fc.tuple(...given), (entries) => {
    const inputs = JSON.parse(JSON.stringify(Object.fromEntries(entries.filter(Boolean))));
    const expected = graphql.getVariableValues(schema, operation.variableDefinitions, inputs, { maxErrors: 10 });
    const actual = variableValues(schema, operation, inputs);
    expect(JSON.stringify(actual)).toBe(JSON.stringify(expected));
    counts[actual.errors ? 'refused' : 'accepted']++;
    if (actual.errors) return;
    expect(outcome(() => argumentValues(draw, node, actual.coerced))).toBe(
      outcome(() => graphql.getArgumentValues(draw, node, expected.coerced)),
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
  expect(Math.min(counts.accepted, counts.refused)).toBeGreaterThan(50);
});
