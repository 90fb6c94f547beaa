import {
  assertObjectType,
  defaultFieldResolver,
  type FieldNode,
  type FragmentDefinitionNode,
  type GraphQLField,
  type GraphQLFieldResolver,
  type GraphQLLeafType,
  type GraphQLObjectType,
  type GraphQLOutputType,
  type GraphQLResolveInfo,
  isLeafType,
  isListType,
  isNonNullType,
  Kind,
} from 'graphql';
import { collectFields, collectSubfields } from 'graphql/execution/collectFields.js';
import { getFieldDef } from 'graphql/execution/execute.js';
import { argumentValues } from '../inputs/argument-values.js';
import type { Operation } from './operation.js';
import { readsContext } from './reads-context.js';

/** Its objects never change once made, and many callers want the same ones. */
const SHARED_TYPE = 'AircraftState';

/** What to write for a value. The schema has no field of an interface or union type, so its type is known ahead. */
export type Shape =
  | { kind: 'leaf'; nullable: boolean; type: GraphQLLeafType }
  | { kind: 'list'; nullable: boolean; item: Shape }
  | ObjectShape;

export interface ObjectShape {
  kind: 'object';
  nullable: boolean;
  fields: readonly PlannedField[];
  /** Equal for all selections that give the same text for the same object; null where the text cannot be shared. */
  sharingKey: string | null;
}

export interface PlannedField {
  /** The alias, or else the name. */
  key: string;
  /** The JSON between the value before and this one. */
  prefix: string;
  definition: GraphQLField<unknown, unknown>;
  resolve: GraphQLFieldResolver<unknown, unknown>;
  args: Record<string, unknown>;
  /** A null variable in a required argument is an error of the field, wherever that is reached. */
  argumentError: unknown;
  /** One for all the objects of a list, so its `path` holds no index. */
  info: GraphQLResolveInfo;
  shape: Shape;
}

/** Settles all that does not depend on the data, by graphql-js's own rules: fragments, aliases, directives, arguments. */
export function plan({ schema, document, operation, variables }: Operation): readonly PlannedField[] {
  const fragments: Record<string, FragmentDefinitionNode> = Object.create(null);
  for (const node of document.definitions) {
    if (node.kind === Kind.FRAGMENT_DEFINITION) fragments[node.name.value] = node;
  }

  function planFields(
    parentType: GraphQLObjectType,
    collected: Map<string, readonly FieldNode[]>,
    prev?: GraphQLResolveInfo['path'],
  ): PlannedField[] {
    const fields: PlannedField[] = [];
    for (const [key, fieldNodes] of collected) {
      const definition = getFieldDef(schema, parentType, fieldNodes[0])!;
      const info: GraphQLResolveInfo = {
        fieldName: definition.name,
        fieldNodes,
        returnType: definition.type,
        parentType,
        path: { prev, key, typename: parentType.name },
        schema,
        fragments,
        rootValue: undefined,
        operation,
        variableValues: variables,
      };
      fields.push({
        key,
        prefix: `${fields.length === 0 ? '{' : ','}"${key}":`,
        definition,
        resolve: definition.resolve ?? defaultFieldResolver,
        ...argumentsOf(definition, fieldNodes[0], variables),
        info,
        shape: planShape(definition.type, info, true),
      });
    }
    return fields;
  }

  function planShape(type: GraphQLOutputType, info: GraphQLResolveInfo, nullable: boolean): Shape {
    if (isNonNullType(type)) return planShape(type.ofType, info, false);
    if (isLeafType(type)) return { kind: 'leaf', nullable, type };
    if (isListType(type)) return { kind: 'list', nullable, item: planShape(type.ofType, info, true) };
    const objectType = assertObjectType(type);
    const collected = collectSubfields(schema, fragments, variables, objectType, info.fieldNodes);
    const fields = planFields(objectType, collected, info.path);
    return { kind: 'object', nullable, fields, sharingKey: type.name === SHARED_TYPE ? sharingKeyOf(fields) : null };
  }

  const rootType = schema.getRootType(operation.operation)!;
  return planFields(rootType, collectFields(schema, fragments, variables, rootType, operation.selectionSet));
}

export function argumentsOf(
  definition: PlannedField['definition'],
  node: FieldNode,
  variables: Operation['variables'],
): Pick<PlannedField, 'args' | 'argumentError'> {
  try {
    return { args: argumentValues(definition, node, variables), argumentError: undefined };
  } catch (argumentError) {
    return { args: {}, argumentError };
  }
}

/** Null if any of the fields depends on more than its object. */
export function sharingKeyOf(fields: readonly PlannedField[]): string | null {
  // Joined, so that each subscriber keeps one string and not a tree of its pieces.
  const parts: string[] = [];
  for (const { prefix, definition, args, argumentError, info, shape } of fields) {
    if (argumentError || readsContext(info.parentType, definition)) return null;
    let inner = shape;
    while (inner.kind === 'list') inner = inner.item;
    const below = inner.kind === 'object' ? sharingKeyOf(inner.fields) : '';
    if (below === null) return null;
    parts.push(prefix, definition.name, definition.args.length > 0 ? JSON.stringify(args) : '', below);
  }
  return [...parts, '}'].join('');
}
