import { type Client, createClient } from 'graphql-ws';
import { credentials } from './credentials';

/** A graphql-ws client that outlasts a restart of the server. By default it gives up after five tries. */
export function openSocket(): Client {
  return createClient({
    url: `${location.origin.replace(/^http/, 'ws')}/graphql`,
    connectionParams: credentials,
    // Moving the map ends one subscription and starts the next. That is no reason to hang up.
    lazyCloseTimeout: 10_000,
    retryAttempts: Infinity,
    shouldRetry: () => true,
    retryWait: (tries) =>
      new Promise((done) => setTimeout(done, Math.min(250 * 2 ** tries, 4000) * (1 + Math.random()))),
  });
}
