import { buildSchema } from '../../../dist/resolvers/schema.js';
import { limitHeapGrowth } from '../../../dist/src/cli/limit-heap-growth.js';
import { startServer } from '../../../dist/src/server/start-server.js';

/** The product's server, whole. Callers are operators, since one address may hold only so many sockets otherwise. */
export async function serve(services, logger) {
  limitHeapGrowth();
  const settings = { host: '127.0.0.1', port: 0, anonymous: 'OPERATOR' };
  const { url } = await startServer({ schema: buildSchema(), services, settings, logger, problems: () => [] });
  return url;
}
