import cors from '@fastify/cors';
import Fastify, { type FastifyInstance } from 'fastify';
import type { Logger } from 'pino';
import { ContrailError } from '../../model/contrail-error.js';
import { MINUTE_MS } from '../../model/period.js';
import type { Gate } from '../admission/gate.js';
import { LIMITS } from '../limits.js';
import type { Metrics } from '../monitoring/metrics.js';
import { replyWithError } from './reply-with-error.js';

/** For a request to arrive: long enough for a batch of lines on a poor link. */
const REQUEST_TIMEOUT_MS = 2 * MINUTE_MS;
/** The most that Chromium honours. */
const PREFLIGHT_CACHE_SECONDS = 7200;

/** Fastify with what all routes share: the Host and Origin checks, CORS, the shape of errors, and the access log. */
export function createApp(gate: Gate, metrics: Metrics, logger: Logger): FastifyInstance {
  const app = Fastify({
    // Java's HttpClient and `curl --http2` offer HTTP/2 on plain requests, which are answered as if they had not.
    http: { shouldUpgradeCallback: ({ headers }) => headers.upgrade?.toLowerCase() === 'websocket' },
    bodyLimit: LIMITS.requestBytes,
    requestTimeout: REQUEST_TIMEOUT_MS,
    // Requests on connections that are already open get their answer while the server drains.
    return503OnClosing: false,
    frameworkErrors(error, _, reply) {
      replyWithError(reply, error, gate);
      // No hook runs for these.
      metrics.countResponse(reply.statusCode);
    },
  });

  app.addHook('onRequest', (request, _, next) => {
    const refusal = gate.refuseForeign(request.raw);
    next(refusal ? new ContrailError('FORBIDDEN', refusal) : undefined);
  });
  // Every origin that gets this far is served.
  app.register(cors, { origin: true, maxAge: PREFLIGHT_CACHE_SECONDS, exposedHeaders: 'retry-after' });

  app.addHook('onSend', (_, reply, payload, next) => {
    if (!reply.raw.socket?.destroyed) metrics.countResponse(reply.statusCode);
    next(null, payload);
  });
  // With this hook, Fastify times and watches every response.
  if (logger.isLevelEnabled('debug')) {
    app.addHook('onResponse', async ({ method, routeOptions }, reply) => {
      // The route and not the URL, whose query string may hold anything.
      logger.debug(
        { method, route: routeOptions.url, status: reply.statusCode, durationMs: reply.elapsedTime },
        'Answered a request',
      );
    });
  }
  app.setErrorHandler((error: Error, _, reply) => replyWithError(reply, error, gate));
  app.setNotFoundHandler(() => {
    throw Object.assign(new Error('Nothing is here. The API is at /graphql.'), { statusCode: 404 });
  });
  return app;
}
