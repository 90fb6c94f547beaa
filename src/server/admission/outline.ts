import {
  type DocumentNode,
  type FieldNode,
  type FragmentDefinitionNode,
  getNamedType,
  type GraphQLCompositeType,
  type GraphQLField,
  type GraphQLSchema,
  Kind,
  type OperationDefinitionNode,
  type SelectionNode,
  type SelectionSetNode,
} from 'graphql';
import { getFieldDef } from 'graphql/execution/execute.js';
import type { GraphQLObjectType } from 'graphql';
import type { Role } from '../../model/role.js';
import { roleFor } from '../access/policy.js';
import { type DataSource, getDataSource } from './data-source.js';
import { type Price, priceOf } from './price.js';

/** A selected field, with all that can be known about it before the variables are. */
export interface OutlinedField {
  coordinate: string;
  definition: GraphQLField<unknown, unknown>;
  node: FieldNode;
  role: Role | null;
  price: Price;
  dataSource: DataSource;
  /** The field and the fragments around it, where they carry a directive. */
  conditions: readonly SelectionNode[];
  children: OutlinedField[];
}

/** A valid operation as a tree of fields, with its fragments spread out. */
export function outline(
  schema: GraphQLSchema,
  document: DocumentNode,
  operation: OperationDefinitionNode,
): OutlinedField[] {
  const fragments = new Map<string, FragmentDefinitionNode>();
  for (const definition of document.definitions) {
    if (definition.kind === Kind.FRAGMENT_DEFINITION) fragments.set(definition.name.value, definition);
  }

  function fieldsOf(set: SelectionSetNode, parent: GraphQLCompositeType, around: SelectionNode[]): OutlinedField[] {
    return set.selections.flatMap((node) => {
      const conditions = node.directives?.length ? [...around, node] : around;
      if (node.kind !== Kind.FIELD) {
        const { selectionSet, typeCondition } =
          node.kind === Kind.INLINE_FRAGMENT ? node : fragments.get(node.name.value)!;
        const type = typeCondition ? (schema.getType(typeCondition.name.value) as GraphQLCompositeType) : parent;
        return fieldsOf(selectionSet, type, conditions);
      }

      const definition = getFieldDef(schema, parent as GraphQLObjectType, node)!;
      const coordinate = `${parent.name}.${definition.name}`;
      const type = getNamedType(definition.type) as GraphQLCompositeType;
      const children = node.selectionSet ? fieldsOf(node.selectionSet, type, []) : [];
      const price = priceOf(coordinate, definition);
      const dataSource = getDataSource(parent as GraphQLObjectType, definition);
      return { coordinate, definition, node, role: roleFor(coordinate), price, dataSource, conditions, children };
    });
  }

  return fieldsOf(operation.selectionSet, schema.getRootType(operation.operation)!, []);
}
