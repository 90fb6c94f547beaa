import fastifyStatic from '@fastify/static';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import type { ServerSettings } from '../settings.js';

const ROOT = fileURLToPath(new URL('../../../web/', import.meta.url));

/** Serves the built map at `/`, and gives the hook that answers a browser's visit to /graphql with GraphiQL. */
export function servePages(app: FastifyInstance, { mapStyle }: ServerSettings) {
  const policy = contentSecurityPolicy(mapStyle ? new URL(mapStyle).origin : '');
  if (existsSync(ROOT)) {
    app.register(fastifyStatic, {
      root: ROOT,
      preCompressed: true,
      setHeaders(reply) {
        reply.headers({
          'content-security-policy': policy,
          'referrer-policy': 'strict-origin',
          'x-content-type-options': 'nosniff',
        });
      },
    });
  }
  app.get('/map-settings.json', () => ({ mapStyle: mapStyle ?? null }));

  return (request: FastifyRequest, reply: FastifyReply, next: () => void): void => {
    if (!request.headers.accept?.startsWith('text/html') || !existsSync(ROOT)) return next();
    reply.header('vary', 'accept').sendFile('graphiql/index.html');
  };
}

/** The pages hold tokens and show receivers' text, so no script runs but ours, and no other page may frame them. */
function contentSecurityPolicy(tileOrigin: string): string {
  return [
    "default-src 'self'",
    `connect-src 'self' ${tileOrigin}`,
    `img-src 'self' data: blob: ${tileOrigin}`,
    "font-src 'self' data:",
    // MapLibre starts its workers from a blob, and GraphiQL's editor and dialogs write style elements.
    "worker-src 'self' blob:",
    "style-src 'self' 'unsafe-inline'",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join('; ');
}
