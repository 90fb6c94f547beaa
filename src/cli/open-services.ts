import type { Logger } from 'pino';
import type { Services } from '../../resolvers/context.js';
import { startSky } from '../live/start-sky.js';
import { type BackendSettings, openBackend } from './backend.js';
import { topologyOf } from './topology-of.js';

export interface OpenServices {
  services: Services;
  /** A process that ingests also creates the missing ones. */
  watchSupervisors(options: { ingest: boolean }): void;
  /** Why they are not ready, a sentence each. */
  problems(): string[];
  close(): Promise<void>;
}

/** All that the resolvers need. */
export async function openServices(settings: BackendSettings, logger: Logger): Promise<OpenServices> {
  const backend = await openBackend(settings, logger);
  const { log, store, supervisors, supervisorWatch } = backend;
  const clock = Date.now;
  const sky = startSky(log, clock, logger);
  return {
    services: { log, store, supervisors, sky, topology: topologyOf(settings), clock },
    watchSupervisors: (options) => supervisorWatch?.start(options),
    problems: () => [...new Set([log, store, supervisorWatch, sky].flatMap((part) => part?.problems() ?? []))],
    close: () => sky.close().finally(() => backend.close()),
  };
}
