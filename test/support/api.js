import { createClient } from 'graphql-ws';
import WebSocket from 'ws';
import { OPERATOR_TOKEN, runCommand } from './contrail.js';
import { settled } from './settled.js';

/** A client of a running server. `pipeline` is its `newPipeline()` on the cluster; a null `token` is anonymous. */
export function apiAt(url, { token = OPERATOR_TOKEN, pipeline = null } = {}) {
  const credentials = token ? { authorization: `Bearer ${token}` } : {};
  const api = {
    url,
    pipeline,
    as: (otherToken) => apiAt(url, { token: otherToken, pipeline }),

    /** The whole response: `data`, `errors` and `extensions`. */
    async request(query, variables, extensions) {
      const response = await fetch(`${url}/graphql`, {
        method: 'POST',
        headers: { 'content-type': 'application/json', ...credentials },
        body: JSON.stringify({ query, variables, extensions }),
      });
      return JSON.parse(await response.text());
    },

    /** The data of a response that must have no errors. */
    async query(query, variables) {
      const { data, errors } = await api.request(query, variables);
      if (errors) throw new Error(JSON.stringify(errors.slice(0, 3)));
      return data;
    },

    /** Every node of the connection that `pick` finds in the data, page by page through the variable `$after`. */
    async allNodes(query, variables, pick) {
      const nodes = [];
      let page;
      do {
        page = pick(await api.query(query, { ...variables, after: page?.pageInfo.endCursor }));
        nodes.push(...page.nodes);
      } while (page.pageInfo.hasNextPage);
      return nodes;
    },

    /** The stock graphql-ws client. Dispose of it. */
    socket: (options) =>
      createClient({
        url: `${url.replace('http', 'ws')}/graphql`,
        webSocketImpl: WebSocket,
        connectionParams: credentials,
        ...options,
      }),

    /** Imports `{ receiver, lines or file, location?, timezone? }` recordings in turn, and waits until queries see them. */
    async load(...recordings) {
      for (const { receiver, lines, file = '-', location, timezone = 'UTC' } of recordings) {
        const flags = [`--receiver=${receiver}`, `--timezone=${timezone}`, `--server=${url}`];
        if (location) flags.push(`--location=${location}`);
        const { status, stderr } = await runCommand(['import', file, ...flags], { input: lines?.join('\n') });
        if (status !== 0) throw new Error(`import failed: ${stderr}`);
      }
      await api.settled();
    },

    /** Waits until all that was appended can be queried. The embedded store is, once it has acknowledged. */
    settled: async () => pipeline && settled(pipeline),
  };
  return api;
}

/** The server that all of test/api shares, on whichever back end this run is for. */
export function sharedApi() {
  const { url, pipeline } = JSON.parse(process.env.TEST_SERVER);
  return apiAt(url, { pipeline });
}
