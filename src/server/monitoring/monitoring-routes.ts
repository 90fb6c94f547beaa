import type { FastifyInstance } from 'fastify';
import { hasRole, requireRole } from '../access/require-role.js';
import type { Gate } from '../admission/gate.js';
import type { Metrics } from './metrics.js';

export interface MonitoringOptions {
  gate: Gate;
  metrics: Metrics;
  instance: string;
  problems: () => string[];
}

const REDACTED_PROBLEM = "The server is not ready. Send an auditor's or operator's token to see why.";

/** /healthz and /readyz need no token, since probes have none. */
export function monitoringRoutes(app: FastifyInstance, { gate, metrics, instance, problems }: MonitoringOptions): void {
  metrics.gauge('ready', 'Whether /readyz says that this process is ready.', () => Number(problems().length === 0));

  app.get('/healthz', () => ({ alive: true, instance }));

  app.get('/readyz', async (request, reply) => {
    reply.header('cache-control', 'no-store');
    const found = problems();
    if (found.length === 0) return { ready: true, problems: [] };
    // Problems can quote Druid and name internal hosts. A rejected token must not change the status that a probe reads.
    const caller = await gate.identify(request.headers.authorization, request.raw).catch(() => null);
    reply.code(503);
    return { ready: false, problems: caller && hasRole(caller, 'AUDITOR') ? found : [REDACTED_PROBLEM] };
  });

  app.get('/metrics', async (request, reply) => {
    const caller = await gate.identify(request.headers.authorization, request.raw);
    requireRole(caller, 'VIEWER', '/metrics');
    gate.count(caller);
    reply.type(metrics.registry.contentType);
    return metrics.registry.metrics();
  });
}
