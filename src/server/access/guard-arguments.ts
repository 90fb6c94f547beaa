import {
  getNamedType,
  type GraphQLField,
  type GraphQLNamedInputType,
  GraphQLEnumType,
  GraphQLInputObjectType,
} from 'graphql';
import type { Caller } from '../../model/role.js';
import { roleFor } from './policy.js';
import { requireRole } from './require-role.js';

/** Refuses an argument, input field or enum value that the caller may not use. Null and the default are not a use. */
export function guardArguments(
  { coordinate, definition }: { coordinate: string; definition: GraphQLField<unknown, unknown> },
  values: Record<string, unknown>,
  caller: Caller,
): void {
  if (caller.role === 'OPERATOR') return;
  for (const { name, type, defaultValue } of definition.args) {
    if (values[name] == null || values[name] === defaultValue) continue;
    guard(`${coordinate}(${name}:)`, caller, values[name]);
    guardValue(values[name], getNamedType(type), caller);
  }
}

function guardValue(value: unknown, type: GraphQLNamedInputType, caller: Caller): void {
  if (Array.isArray(value)) {
    for (const item of value) guardValue(item, type, caller);
  } else if (type instanceof GraphQLEnumType && value != null) {
    guard(`${type.name}.${type.serialize(value)}`, caller);
  } else if (type instanceof GraphQLInputObjectType) {
    const fields = type.getFields();
    for (const [name, member] of Object.entries(value ?? {})) {
      if (member == null || member === fields[name].defaultValue) continue;
      guard(`${type.name}.${name}`, caller);
      guardValue(member, getNamedType(fields[name].type), caller);
    }
  }
}

function guard(coordinate: string, caller: Caller, value?: unknown): void {
  requireRole(caller, roleFor(coordinate, value), coordinate);
}
