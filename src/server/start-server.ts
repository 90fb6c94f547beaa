import type { GraphQLSchema } from 'graphql';
import { randomUUID } from 'node:crypto';
import type { Logger } from 'pino';
import type { Services } from '../../resolvers/context.js';
import { Authenticator } from './access/authenticator.js';
import { identifySender } from './access/identify-sender.js';
import { keptOperatorToken, newOperatorToken } from './access/kept-operator-token.js';
import { RevocationWatcher } from './access/revocation-watcher.js';
import { createGate } from './admission/create-gate.js';
import { createApollo } from './http/create-apollo.js';
import { createApp } from './http/create-app.js';
import { drain } from './http/drain.js';
import { graphqlRoute } from './http/graphql-route.js';
import { listen } from './http/listen.js';
import { servePages } from './http/serve-pages.js';
import { ingestRoute } from './ingest-route.js';
import { buildOperatorLink, forgetLocalServer, recordLocalServer } from './local-server.js';
import { Metrics } from './monitoring/metrics.js';
import { monitoringRoutes } from './monitoring/monitoring-routes.js';
import { watchPipeline } from './monitoring/watch-pipeline.js';
import type { ServerSettings } from './settings.js';
import { serveSockets } from './socket/serve-sockets.js';
import { WorkerPool } from './workers/worker-pool.js';

export interface ServerOptions {
  schema: GraphQLSchema;
  services: Services;
  settings: ServerSettings;
  logger: Logger;
  /** Why the process is not ready, a sentence each. Only auditors and operators can read them. */
  problems: () => string[];
}

export interface Server {
  url: string;
  /** A link to the map that carries the operator token. Null if that was configured, and so is not ours to show. */
  operatorLink: string | null;
  /** Closes sockets so that their clients reconnect, and lets the requests in flight finish. */
  close(): Promise<void>;
}

export async function startServer({ schema, services, settings, logger, problems }: ServerOptions): Promise<Server> {
  const { data } = settings;
  const operatorToken = settings.operatorToken ?? (data ? keptOperatorToken(data) : newOperatorToken());
  const revocations = new RevocationWatcher(services.log.control, logger);
  const authenticator = new Authenticator(settings, operatorToken, revocations);
  const instance = randomUUID();
  const metrics = new Metrics();
  const workers = new WorkerPool(services, settings, logger);
  const gate = createGate({ schema, services, settings, authenticator, workers, metrics, logger });

  const apollo = createApollo(schema, logger);
  await apollo.start();
  const app = createApp(gate, metrics, logger);
  const sockets = serveSockets(app.server, gate, revocations, logger);
  const answer = graphqlRoute(apollo, gate);
  app.post('/graphql', answer);
  app.get('/graphql', { onRequest: servePages(app, settings) }, answer);
  app.register(ingestRoute, {
    log: services.log,
    store: services.store,
    identify: (request) => identifySender(request.raw, gate, settings),
  });
  monitoringRoutes(app, {
    gate,
    metrics,
    instance,
    problems: () => [...problems(), ...revocations.getReadinessErrors()],
  });
  watchPipeline(metrics, services);
  metrics.gauge('sockets', 'Open WebSockets.', () => sockets.counts().sockets);
  metrics.gauge('subscriptions', 'Operations running on WebSockets.', () => sockets.counts().subscriptions);
  metrics.gauge('query_workers_busy', 'History operations that are running.', () => workers.counts.running);
  metrics.gauge('query_queue_length', 'History operations that wait for a worker.', () => workers.counts.waiting);

  await revocations.start(data);
  const url = await listen(app, settings);
  if (data) {
    await recordLocalServer(data, { url, operatorToken, instance }).catch((error: unknown) =>
      logger.warn({ err: error }, 'Cannot write to --data, so commands need --server to find this process'),
    );
  }

  return {
    url,
    operatorLink: settings.operatorToken ? null : buildOperatorLink({ url, operatorToken }),
    async close() {
      revocations.close();
      try {
        if (data) await forgetLocalServer(data, instance);
      } finally {
        await Promise.all([sockets.close(), drain(app)]);
        await Promise.all([apollo.stop(), workers.close()]);
      }
    },
  };
}
