import type { DocumentNode, GraphQLError, GraphQLSchema, OperationDefinitionNode } from 'graphql';

/** A valid operation that the caller may run. */
export interface Operation {
  schema: GraphQLSchema;
  document: DocumentNode;
  operation: OperationDefinitionNode;
  /** Coerced. */
  variables: Record<string, unknown>;
}

export interface Answer {
  /** JSON text. */
  data: string;
  /** Not yet masked. */
  errors: readonly GraphQLError[];
}
