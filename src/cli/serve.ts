import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { startOpenLineage } from '../../ingest/lineage/start-open-lineage.js';
import { startDemo } from '../../ingest/simulator/start-demo.js';
import { openTransformer } from '../../ingest/transform/open-transformer.js';
import { buildSchema } from '../../resolvers/schema.js';
import type { Sky } from '../live/sky.js';
import { ContrailError } from '../model/contrail-error.js';
import type { ServerSettings } from '../server/settings.js';
import { type Server, startServer } from '../server/start-server.js';
import { prioritizeMainThread } from '../util/thread-priority.js';
import type { BackendSettings } from './backend.js';
import { createLogger, type LogSettings } from './create-logger.js';
import type { FeedSettings } from './input/feed-settings.js';
import { feedLog } from './input/open-feed.js';
import { limitHeapGrowth } from './limit-heap-growth.js';
import type { OpenLineageSettings } from './open-lineage-settings.js';
import { openServices } from './open-services.js';
import { describeOperatorLink } from './operator-link.js';
import { untilStopped } from './until-stopped.js';

export type ServeSettings = ServerSettings &
  BackendSettings &
  FeedSettings &
  OpenLineageSettings &
  LogSettings & { ingest: boolean };

/** With the log at hand the sky fills well within this. Without it, the server listens anyway and /readyz says why. */
const SKY_WAIT_MS = 3000;

/** Wires the parts together, runs until a signal, and stops them in the reverse order. */
export async function serve(given: ServeSettings): Promise<void> {
  if (given.demo) checkDemo(given);
  limitHeapGrowth();
  const stopped = untilStopped();
  const logger = createLogger(given);
  const settings = given.demo ? { ...given, data: await mkdtemp(join(tmpdir(), 'contrail-demo-')) } : given;
  const stops: (() => Promise<unknown>)[] = [];
  const pending = new Set<string>();
  try {
    if (settings.demo) stops.push(() => rm(settings.data, { recursive: true, force: true }));
    const { services, watchSupervisors, problems, close } = await openServices(
      { ...settings, servesLiveData: true },
      logger,
    );
    stops.push(close);
    prioritizeMainThread();
    const { log, sky, clock } = services;

    watchSupervisors(settings);
    if (settings.ingest) await log.startTransform(openTransformer);
    const { openlineageUrl: url, openlineageNamespace: namespace, openlineageApiKey: apiKey } = settings;
    if (url) stops.push(startOpenLineage({ url, namespace, apiKey }, services, logger));
    const feed = feedLog(settings, log, logger);
    if (feed) stops.push(feed.stop);
    if (settings.demo) {
      const demo = startDemo(log, clock, logger);
      stops.push(demo.stop);
      pending.add('The simulated hour of history is still loading.');
      void demo.history.then(() => pending.clear());
    }

    const schema = buildSchema();
    await whenFilled(sky);
    const server = await startServer({
      schema,
      services,
      settings,
      logger,
      problems: () => [...problems(), ...pending],
    });
    stops.push(server.close);
    console.log(greeting(server, settings));
    await stopped;
    logger.info('Stopping');
  } finally {
    for (const stop of stops.reverse()) {
      await stop().catch((err: unknown) => {
        logger.error({ err }, 'A part failed to stop');
        process.exitCode = 1;
      });
    }
  }
}

/** Anyone may read a demo's receivers, and its made-up aircraft must reach no real store. */
function checkDemo({ from, kafka, druid, ingest }: ServeSettings): void {
  const [flag] = Object.entries({ from, kafka, druid, 'no-ingest': !ingest }).find(([, value]) => value) ?? [];
  if (flag) throw new ContrailError('BAD_USER_INPUT', `--demo is simulated from end to end, so it takes no --${flag}.`);
}

async function whenFilled(sky: Sky): Promise<void> {
  const deadline = Date.now() + SKY_WAIT_MS;
  while (!sky.isFilled && Date.now() < deadline) await setTimeout(10);
}

function greeting({ url, operatorLink }: Server, { demo, data }: ServeSettings): string {
  return [
    demo ? 'Contrail is running a demo: every aircraft and receiver is simulated.' : 'Contrail is running.',
    `  Map       ${url}/`,
    `  GraphQL   ${url}/graphql`,
    ...(operatorLink ? [`  Operator  ${describeOperatorLink(operatorLink, data)}`] : []),
  ].join('\n');
}
