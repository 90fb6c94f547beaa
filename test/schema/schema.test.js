import { readFileSync } from 'node:fs';
import {
  buildSchema as parseSchema,
  findBreakingChanges,
  findDangerousChanges,
  isEnumType,
  isIntrospectionType,
  isSpecifiedScalarType,
  printSchema,
  validateSchema,
} from 'graphql';
import { buildSchema } from '../../resolvers/schema.js';

const committed = readFileSync('schema.graphql', 'utf8');
const schema = parseSchema(committed);
const contract = parseSchema(readFileSync('test/fixtures/contract.graphql', 'utf8'));

test('schema.graphql is what the resolvers give (run `npm run schema` if not)', () => {
  const built = buildSchema();
  expect(validateSchema(built)).toEqual([]);
  expect(committed).toBe(`${printSchema(built)}\n`);
});

test('no client of the contract breaks', () => {
  expect(findBreakingChanges(contract, schema)).toEqual([]);
  expect(findDangerousChanges(contract, schema).filter(({ type }) => type === 'ARG_DEFAULT_VALUE_CHANGE')).toEqual([]);
  expect(schema.getType('Area').isOneOf).toBe(true);
});

test('every type, field, argument and enum value has a description', () => {
  const elements = Object.values(schema.getTypeMap())
    .filter((type) => !isIntrospectionType(type) && !isSpecifiedScalarType(type))
    .flatMap((type) => {
      const members = isEnumType(type) ? type.getValues() : Object.values(type.getFields?.() ?? {});
      return [
        [type.name, type],
        ...members.map((member) => [`${type.name}.${member.name}`, member]),
        ...members.flatMap(({ name, args = [] }) => args.map((arg) => [`${type.name}.${name}(${arg.name}:)`, arg])),
      ];
    });
  expect(elements.length).toBeGreaterThan(400);
  expect(elements.filter(([, { description }]) => !description).map(([name]) => name)).toEqual([]);
});
