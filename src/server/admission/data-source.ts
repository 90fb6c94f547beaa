import type { GraphQLField, GraphQLObjectType } from 'graphql';
import { readsContext } from '../execution/reads-context.js';

/** What a field reads. An operation that reads `history` runs in a worker thread. */
export type DataSource = 'live' | 'history' | 'historyWithAt';

/** Any other field that can reach the store or the log counts as history, so a new one is isolated by default. */
const EXCEPTIONS: Record<string, DataSource> = {
  'Query.airspace': 'historyWithAt',
  'Aircraft.state': 'historyWithAt',
  // For addresses that are not live, it takes one query of one row each.
  'Query.aircraft': 'live',
  'Query.caller': 'live',
};

export function getDataSource(type: GraphQLObjectType, field: GraphQLField<unknown, unknown>): DataSource {
  const isRootQuery = type.name === 'Query' && !field.name.startsWith('__');
  return EXCEPTIONS[`${type.name}.${field.name}`] ?? (isRootQuery || readsContext(type, field) ? 'history' : 'live');
}
