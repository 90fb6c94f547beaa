import type { GraphQLField, GraphQLObjectType } from 'graphql';
import { getMetadataStorage } from 'type-graphql';

type Field = GraphQLField<unknown, unknown>;

const known = new WeakMap<Field, boolean>();

/**
 * Whether the field's resolver asks for the context. That is its only way to the store, the sky, the clock and the
 * caller, so a field that does not ask is a function of its object and its arguments.
 */
export function readsContext(type: GraphQLObjectType, field: Field): boolean {
  return known.getOrInsertComputed(field, () => lookUp(type, field));
}

function lookUp(type: GraphQLObjectType, field: Field): boolean {
  const { objectTypes, interfaceTypes, fieldResolvers, resolverClasses, params } = getMetadataStorage();
  const names = [type, ...type.getInterfaces()].map(({ name }) => name);
  const classes = [...objectTypes, ...interfaceTypes].filter(({ name }) => names.includes(name));

  return fieldResolvers.some(({ kind, target, methodName, schemaName }) => {
    if (schemaName !== field.name) return false;
    const owner = kind === 'internal' ? target : resolverClasses.find((it) => it.target === target)!.getObjectType();
    return (
      classes.some((it) => it.target === owner || it.target.prototype instanceof owner) &&
      params.some((it) => it.target === target && it.methodName === methodName && !isOwnInput(it.kind))
    );
  });
}

function isOwnInput(parameterKind: string): boolean {
  return parameterKind === 'root' || parameterKind === 'arg' || parameterKind === 'args';
}
