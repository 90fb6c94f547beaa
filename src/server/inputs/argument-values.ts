import {
  type FieldNode,
  getArgumentValues,
  getNullableType,
  type GraphQLField,
  type GraphQLInputType,
  isInputObjectType,
  isListType,
  isNonNullType,
  Kind,
  type NameNode,
  valueFromAST,
  type ValueNode,
} from 'graphql';
import { listOf } from './list-of.js';
import { INVALID, type Member, objectReader, type Read, type Values } from './object-reader.js';

const readers = new WeakMap<object, WeakMap<FieldNode, Read<Values>>>();

/** What graphql-js's `getArgumentValues` gives or throws, for a field of a valid operation. */
export function argumentValues(definition: GraphQLField<unknown, unknown>, node: FieldNode, variables: Values): Values {
  if (definition.args.length === 0) return {};
  const read = readers
    .getOrInsertComputed(definition, () => new WeakMap())
    .getOrInsertComputed(node, () => membersReader(definition.args, false, node.arguments ?? []));
  const values = read(variables);
  return values === INVALID ? getArgumentValues(definition, node, variables) : (values as Values);
}

function membersReader(
  members: readonly Member[],
  isOneOf: boolean,
  nodes: readonly { name: NameNode; value: ValueNode }[],
): Read<Values> {
  return objectReader(members, isOneOf, ({ name, type }) => {
    const node = nodes.find((given) => given.name.value === name);
    return node && literalReader(node.value, type);
  });
}

function literalReader(node: ValueNode, wrapped: GraphQLInputType): Read<Values> {
  const type = getNullableType(wrapped);
  if (node.kind === Kind.VARIABLE) {
    const name = node.name.value;
    return (variables) => (Object.hasOwn(variables, name) ? variables[name] : undefined);
  }
  if (node.kind !== Kind.NULL && isListType(type)) {
    const items = (node.kind === Kind.LIST ? node.values : [node]).map((item) => literalReader(item, type.ofType));
    const allowsNull = !isNonNullType(type.ofType);
    return (variables) => listOf(items, allowsNull, (read) => read(variables));
  }
  if (node.kind === Kind.OBJECT && isInputObjectType(type)) {
    return membersReader(Object.values(type.getFields()), type.isOneOf, node.fields);
  }
  const value = valueFromAST(node, type);
  return () => value;
}
