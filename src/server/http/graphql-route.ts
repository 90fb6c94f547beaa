import type { ApolloServer } from '@apollo/server';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { type GraphQLError, OperationTypeNode } from 'graphql';
import { waitForNextTurn } from '../../util/event-loop.js';
import type { Gate } from '../admission/gate.js';
import { RateLimited } from '../admission/rate-limiter.js';
import { isPromise } from '../execution/text.js';
import { boundUnsent } from './bound-unsent.js';
import type { Exchange } from './create-apollo.js';
import { RequestReader } from './request-reader.js';
import { statusOf } from './status-of.js';
import { untilClosed } from './until-closed.js';

/** Answers GET and POST at /graphql. */
export function graphqlRoute(apollo: ApolloServer<Exchange>, gate: Gate) {
  const reader = new RequestReader(apollo);
  return async (request: FastifyRequest, reply: FastifyReply): Promise<string | Buffer> => {
    const identity = await gate.identify(request.headers.authorization, request.raw);

    const reading = await reader.read(request);
    reply.header('cache-control', 'no-store');
    for (const [name, value] of reading.headers) reply.header(name, value);
    if (!('operation' in reading)) {
      reply.code(reading.status);
      return reading.text;
    }

    // The requests that were read together are then executed together and sent together, each step with its code in the
    // processor's cache, which saves small responses a third of their time.
    await waitForNextTurn();
    const admission = gate.admit(reading.operation, identity, untilClosed(request.raw.socket), 'http');
    const admitted = isPromise(admission) ? await admission : admission;
    if ('errors' in admitted) return refuse(reply, admitted.errors, gate);
    checkMethod(admitted.operation.operation, reply);

    const response = admitted.execute();
    // A needless wait would let the texts of all the requests that were read together pile up on the heap.
    const { body } = isPromise(response) ? await response : response;
    return boundUnsent(reply.raw, body, gate.sendBudget, identity);
  };
}

/** GraphQL over HTTP keeps 200 for a well-formed request if the client knows only application/json. */
function refuse(reply: FastifyReply, errors: readonly GraphQLError[], gate: Gate): string {
  if (errors[0].originalError instanceof RateLimited) throw errors[0].originalError;
  const formatted = errors.map(gate.formatError);
  if (!String(reply.getHeader('content-type')).startsWith('application/json')) {
    reply.code(statusOf(formatted[0].extensions?.code));
  }
  return JSON.stringify({ errors: formatted });
}

function checkMethod(type: OperationTypeNode, reply: FastifyReply): void {
  if (type === OperationTypeNode.SUBSCRIPTION) {
    const message = 'A subscription needs a WebSocket. Connect to this URL with a graphql-ws client.';
    throw Object.assign(new Error(message), { statusCode: 400 });
  }
  if (type === OperationTypeNode.MUTATION && reply.request.method !== 'POST') {
    reply.header('allow', 'POST');
    throw Object.assign(new Error('A mutation needs POST.'), { statusCode: 405 });
  }
}
