import type { FastifyInstance } from 'fastify';
import { SECOND_MS } from '../../model/period.js';

/** Under the 10 s after which Docker kills a container, with time left to commit. */
const DRAIN_LIMIT_MS = 7 * SECOND_MS;
const SWEEP_INTERVAL_MS = 50;

/** Takes no new connection, and resolves once the requests in flight are answered or have had their time. */
export async function drain(app: FastifyInstance): Promise<void> {
  // A kept-alive connection stays open after its answer, and would hold the server up.
  const sweep = setInterval(() => app.server.closeIdleConnections(), SWEEP_INTERVAL_MS);
  const deadline = setTimeout(() => app.server.closeAllConnections(), DRAIN_LIMIT_MS);
  await app.close();
  clearInterval(sweep);
  clearTimeout(deadline);
}
