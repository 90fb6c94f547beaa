import type { Logger } from 'pino';
import { createImportDestination, type ImportDestination } from '../../../ingest/import/import-destination.js';
import type { RawHeader } from '../../log/raw-record.js';
import { findLocalServer } from '../../server/local-server.js';
import { type BackendSettings, openBackend } from '../backend.js';
import { getCommandActor } from '../command-actor.js';
import { type KafkaSettings, openKafkaLog } from '../kafka-settings.js';

export interface DestinationSettings extends BackendSettings, KafkaSettings {
  server?: string;
}

export interface OpenDestination {
  destination: ImportDestination;
  close(): Promise<void>;
}

/** `--server`, `--kafka`, the server that holds the data folder, or else the folder itself. */
export async function openDestination(
  settings: DestinationSettings,
  headers: readonly RawHeader[],
  logger: Logger,
): Promise<OpenDestination> {
  if (settings.server) return toServer(settings.server, process.env.CONTRAIL_TOKEN, headers);
  const actor = getCommandActor();
  if (settings.kafka && settings.druid) {
    const backend = await openBackend(settings, logger);
    return { destination: createImportDestination(backend, headers, actor), close: backend.close };
  }
  if (settings.kafka) {
    const log = await openKafkaLog(settings, logger);
    return { destination: createImportDestination({ log, store: null }, headers, actor), close: () => log.close() };
  }
  const running = await findLocalServer(settings.data);
  if (running) return toServer(running.url, running.operatorToken, headers);

  const { openTransformer } = await import('../../../ingest/transform/open-transformer.js');
  const { log, store, close } = await openBackend(settings, logger);
  await log.startTransform(openTransformer);
  return { destination: createImportDestination({ log, store }, headers, actor), close };
}

async function toServer(
  url: string,
  token: string | undefined,
  headers: readonly RawHeader[],
): Promise<OpenDestination> {
  const { serverDestination } = await import('../../../ingest/delivery/server-destination.js');
  return { destination: serverDestination(url, token, headers), close: async () => {} };
}
