import { pino } from 'pino';
import { openTransformer } from '../../ingest/transform/open-transformer.js';
import { buildSchema } from '../../resolvers/schema.js';
import { startSky } from '../../src/live/start-sky.js';
import { SignedTokens } from '../../src/server/access/signed-tokens.js';
import { startServer } from '../../src/server/start-server.js';
import { OPERATOR_TOKEN, scratchFolder } from '../support/contrail.js';
import { until } from '../support/until.js';
import { openTestStore } from './open-test-store.js';

const tokens = new SignedTokens(OPERATOR_TOKEN);

export const tokenFor = (role, { name = role, receiverId = null, expiresAtMs = null } = {}) =>
  tokens.issue({ role, name, receiverId }, expiresAtMs);

/** One embedded store for a test file, and a `start` for any number of servers on it. All end with the file. */
export function useServers() {
  const servers = [];
  const logLines = [];
  const logger = pino({ level: 'debug' }, { write: (line) => logLines.push(line) });
  const schema = buildSchema();
  const services = { clock: Date.now, supervisors: null };

  beforeAll(async () => {
    const { log, store } = await openTestStore(scratchFolder(), logger);
    await log.startTransform(openTransformer);
    Object.assign(services, { log, store, sky: startSky(log, Date.now, logger) });
    await until(() => services.sky.isFilled);
  });

  afterAll(async () => {
    await Promise.all(servers.map((server) => server.close()));
    for (const part of [services.sky, services.log, services.store]) await part.close();
  });

  /** `rows` stands in for the store's, to inject a fault. */
  async function start(settings, { rows, problems = () => [] } = {}) {
    const execute = async (_, signal) => {
      const json = new TextEncoder().encode(JSON.stringify(await rows(signal)));
      return { format: 'json', blocks: [json.buffer] };
    };
    const faulty = { ...services.store, source: { ...services.store.source, execute } };
    const server = await startServer({
      schema,
      services: rows ? { ...services, store: faulty } : services,
      settings: { host: '127.0.0.1', port: 0, operatorToken: OPERATOR_TOKEN, ...settings },
      logger,
      problems,
    });
    servers.push(server);
    return server;
  }

  return { start, schema, services, logLines };
}
