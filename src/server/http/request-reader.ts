import { type ApolloServer, HeaderMap } from '@apollo/server';
import type { FastifyRequest } from 'fastify';
import { LRUCache } from 'lru-cache';
import type { OperationRequest } from '../admission/gate.js';
import type { Exchange } from './create-apollo.js';

/** What Apollo makes of an HTTP request: the operation, or its own answer if there is none to run. */
export type Reading = { headers: HeaderMap } & ({ operation: OperationRequest } | { status: number; text: string });

/** Asks Apollo once for each form of POST, since asking takes a third of the time of a small live query. */
export class RequestReader {
  private readonly acceptedForms = new LRUCache<string, HeaderMap>({ max: 100 });

  constructor(private readonly apollo: ApolloServer<Exchange>) {}

  read(request: FastifyRequest): Reading | Promise<Reading> {
    const form = formOf(request);
    const headers = form && this.acceptedForms.get(form);
    return headers ? { headers, operation: request.body as OperationRequest } : this.ask(request, form);
  }

  private async ask({ method, url, headers: sent, body }: FastifyRequest, form: string | null): Promise<Reading> {
    let operation: OperationRequest | undefined;
    const {
      status,
      headers,
      body: answer,
    } = await this.apollo.executeHTTPGraphQLRequest({
      httpGraphQLRequest: {
        method,
        headers: new HeaderMap(Object.entries(sent).map(([name, value]) => [name, String(value)])),
        search: url.includes('?') ? url.slice(url.indexOf('?')) : '',
        body,
      },
      context: async () => ({ accept: (accepted) => (operation = accepted) }),
    });
    if (!operation || status) return { headers, status: status ?? 200, text: 'string' in answer ? answer.string : '' };

    if (form) this.acceptedForms.set(form, headers);
    return { headers, operation };
  }
}

/** All that Apollo's verdict on a POST depends on. Null where it must see the values: a GET, or a persisted query. */
function formOf({ method, headers, body }: FastifyRequest): string | null {
  const { query, operationName, variables, extensions } = Object(body) as Partial<OperationRequest>;
  if (method !== 'POST' || !query || extensions?.persistedQuery) return null;
  const kinds = `${kindOf(query)} ${kindOf(operationName)} ${kindOf(variables)} ${kindOf(extensions)}`;
  return `${kinds} ${headers['content-type']}\n${headers.accept ?? ''}`;
}

function kindOf(value: unknown): string {
  return value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;
}
