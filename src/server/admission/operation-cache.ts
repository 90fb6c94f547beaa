import {
  type DocumentNode,
  GraphQLError,
  type GraphQLSchema,
  Kind,
  type OperationDefinitionNode,
  parse,
  validate,
} from 'graphql';
import { LRUCache } from 'lru-cache';
import { LIMITS } from '../limits.js';
import { checkShape } from './check-shape.js';
import { outline, type OutlinedField } from './outline.js';
import { overLimit } from './over-limit.js';
import { Refusal } from './refusal.js';

export interface PreparedOperation {
  document: DocumentNode;
  operation: OperationDefinitionNode;
  fields: OutlinedField[];
}

/** Roughly what the outline, the syntax tree and the arguments' readers hold. A list of one-letter items is the worst. */
const SELECTION_BYTES = 1000;
const CHARACTER_BYTES = 300;
const CACHE_BYTES = 96 * 1024 * 1024;

/** Parses and validates each text once. Bounded, since callers choose the texts. */
export class OperationCache {
  private readonly byText: LRUCache<string, PreparedOperation[]>;

  constructor(
    private readonly schema: GraphQLSchema,
    maxBytes = CACHE_BYTES,
  ) {
    this.byText = new LRUCache({ max: 1000, maxSize: maxBytes });
  }

  has(text: string): boolean {
    return this.byText.has(text);
  }

  /** With `validationErrors`, another thread has validated the text, and found those. */
  get(text: string, name: string | null | undefined, validationErrors?: readonly GraphQLError[]): PreparedOperation {
    const operations = this.byText.get(text) ?? this.prepare(text, validationErrors);
    if (!name && operations.length === 1) return operations[0];

    const named = operations.find(({ operation }) => name && operation.name?.value === name);
    if (named) return named;
    const problem = name ? `Unknown operation named "${name}".` : 'Give an operationName: the query has several.';
    throw new Refusal('OPERATION_RESOLUTION_FAILURE', [new GraphQLError(problem)]);
  }

  private prepare(text: string, validationErrors?: readonly GraphQLError[]): PreparedOperation[] {
    const { document, selectionCount } = parseWithinLimits(text);
    const errors = validationErrors ?? validate(this.schema, document);
    if (errors.length > 0) throw new Refusal('GRAPHQL_VALIDATION_FAILED', errors);

    const operations = document.definitions
      .filter((definition) => definition.kind === Kind.OPERATION_DEFINITION)
      .map((operation) => {
        if (this.schema.getRootType(operation.operation)) {
          return { document, operation, fields: outline(this.schema, document, operation) };
        }
        throw new Refusal('GRAPHQL_VALIDATION_FAILED', [new GraphQLError(`There is no ${operation.operation}.`)]);
      });
    this.byText.set(text, operations, { size: selectionCount * SELECTION_BYTES + text.length * CHARACTER_BYTES });
    return operations;
  }
}

/** Throws unless the text is a document that is small enough to validate. */
export function parseWithinLimits(text: string): { document: DocumentNode; selectionCount: number } {
  const document = parseText(text);
  return { document, selectionCount: checkShape(document) };
}

function parseText(text: string): DocumentNode {
  if (text.length > LIMITS.queryCharacters) {
    throw overLimit('The query has too many characters', LIMITS.queryCharacters, 'Pass long values as variables.');
  }
  try {
    return parse(text);
  } catch (error) {
    if (error instanceof GraphQLError) throw new Refusal('GRAPHQL_PARSE_FAILED', [error]);
    // The parser recurses, and has run out of stack.
    throw overLimit('The query is nested too deeply', LIMITS.depth, 'Split it into smaller ones.');
  }
}
