import { until } from '../support/until.js';

/** Subscribes with a graphql-ws client. `values` grows by the root field of each result. */
export function listen(client, query, variables) {
  const listener = {
    values: [],
    errors: null,
    /** Waits until `ask(values)` is truthy, and gives that. An error of the subscription is thrown at once. */
    async until(ask) {
      const answer = await until(() => listener.errors ?? ask(listener.values), String(ask));
      if (listener.errors) throw new Error(JSON.stringify(listener.errors));
      return answer;
    },
    failure: async () => (await until(() => listener.errors, 'an error'))[0],
  };
  listener.stop = client.subscribe(
    { query, variables },
    {
      next: ({ data, errors }) => (errors ? (listener.errors = errors) : listener.values.push(Object.values(data)[0])),
      error: (errors) => (listener.errors = Array.isArray(errors) ? errors : [{ closeCode: errors.code }]),
      complete() {},
    },
  );
  return listener;
}

/** Resolves once the server has begun the subscriptions sent so far, also those that send nothing at first. */
export async function begun(client) {
  await client.iterate({ query: '{ __typename }' }).next();
}
