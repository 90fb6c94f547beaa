import type { FastifyError, FastifyReply } from 'fastify';
import { GraphQLError } from 'graphql';
import { ContrailError } from '../../model/contrail-error.js';
import type { Gate } from '../admission/gate.js';
import { overLimit } from '../admission/over-limit.js';
import { RateLimited } from '../admission/rate-limiter.js';
import { statusOf } from './status-of.js';

/** Apollo Client reads the errors of a response that is not 2xx only if it has this type. */
const GRAPHQL_RESPONSE = 'application/graphql-response+json';

/** Every route fails in GraphQL's shape, `{ errors: [{ message, extensions: { code } }] }`, so clients need one reader. */
export function replyWithError(reply: FastifyReply, error: Error & Partial<FastifyError>, gate: Gate): void {
  const formatted = gate.formatError(withCode(error, reply));
  const status = error instanceof RateLimited ? 429 : (error.statusCode ?? statusOf(formatted.extensions?.code));
  if (error instanceof RateLimited) reply.header('retry-after', error.retryAfterSeconds);
  if (status === 401) reply.header('www-authenticate', 'Bearer');
  reply
    .code(status)
    .type(reply.request.headers.accept?.includes(GRAPHQL_RESPONSE) ? GRAPHQL_RESPONSE : 'application/json')
    .send({ errors: [formatted] });
}

/** Fastify and its plugins tell the client's faults by their status. */
function withCode(error: Error & Partial<FastifyError>, reply: FastifyReply): Error {
  if (error instanceof ContrailError || !error.statusCode || error.statusCode >= 500) return error;
  if (error.statusCode === 413) {
    return overLimit('The body has too many bytes', reply.request.routeOptions.bodyLimit, 'Send less at a time.');
  }
  return new GraphQLError(error.message, { extensions: { code: 'BAD_REQUEST' } });
}
