import type { ApolloClient } from '@apollo/client';

type Polling = Pick<ApolloClient.WatchQueryOptions, 'pollInterval' | 'fetchPolicy' | 'notifyOnNetworkStatusChange'>;

/** Options for a query that is asked again and again. By default each poll would take its error away for a moment. */
export function polled(intervalMs: number): Polling {
  return { pollInterval: intervalMs, fetchPolicy: 'no-cache', notifyOnNetworkStatusChange: false };
}
