import {
  getNullableType,
  getVariableValues,
  type GraphQLInputObjectType,
  type GraphQLInputType,
  type GraphQLSchema,
  isInputObjectType,
  isListType,
  isNonNullType,
  type OperationDefinitionNode,
  typeFromAST,
  valueFromAST,
} from 'graphql';
import { listOf } from './list-of.js';
import { INVALID, type Member, objectReader, type Read, type Values } from './object-reader.js';

const ERRORS_REPORTED = 10;

const operationReaders = new WeakMap<OperationDefinitionNode, Read<Values>>();
const typeReaders = new WeakMap<GraphQLInputObjectType, Read<unknown>>();

/** What graphql-js's `getVariableValues` gives, for a valid operation and inputs that were JSON. */
export function variableValues(
  schema: GraphQLSchema,
  operation: OperationDefinitionNode,
  inputs: Values,
): ReturnType<typeof getVariableValues> {
  const definitions = operation.variableDefinitions ?? [];
  const read = operationReaders.getOrInsertComputed(operation, () => {
    const members = definitions.map((node) => {
      const type = typeFromAST(schema, node.type) as GraphQLInputType;
      return { name: node.variable.name.value, type, defaultValue: valueFromAST(node.defaultValue, type) };
    });
    return objectReader(members, false, memberReader);
  });
  const coerced = read(inputs);
  if (coerced !== INVALID) return { coerced: coerced as Values };
  return getVariableValues(schema, definitions, inputs, { maxErrors: ERRORS_REPORTED });
}

function memberReader({ name, type }: Member): Read<Values> {
  const read = valueReader(type);
  return (values) => (Object.hasOwn(values, name) ? read(values[name]) : undefined);
}

/** What holds the value decides whether it may be null. */
function valueReader(wrapped: GraphQLInputType): Read<unknown> {
  const type = getNullableType(wrapped);
  if (isInputObjectType(type)) return typeReaders.getOrInsertComputed(type, inputObjectReader);
  if (isListType(type)) {
    const read = valueReader(type.ofType);
    const allowsNull = !isNonNullType(type.ofType);
    return (value) => (value === null ? null : listOf(Array.isArray(value) ? value : [value], allowsNull, read));
  }
  return (value) => {
    try {
      return value === null ? null : type.parseValue(value);
    } catch {
      return INVALID;
    }
  };
}

function inputObjectReader(type: GraphQLInputObjectType): Read<unknown> {
  const fields = type.getFields();
  const read = objectReader(Object.values(fields), type.isOneOf, memberReader);
  return (value) => {
    if (value === null) return null;
    if (typeof value !== 'object' || Array.isArray(value)) return INVALID;
    for (const name in value) if (!fields[name]) return INVALID;
    return read(value as Values);
  };
}
