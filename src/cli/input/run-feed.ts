import { serverDestination } from '../../../ingest/delivery/server-destination.js';
import { ContrailError } from '../../model/contrail-error.js';
import { createLogger, type LogSettings } from '../create-logger.js';
import { type KafkaSettings, openKafkaLog } from '../kafka-settings.js';
import { untilStopped } from '../until-stopped.js';
import type { FeedSettings } from './feed-settings.js';
import { feedLog, openFeed } from './open-feed.js';

export interface RunFeedSettings extends FeedSettings, KafkaSettings, LogSettings {
  server?: string;
}

/** Nothing here may load DuckDB, which would take a small receiver's memory for nothing. */
export async function runFeed(settings: RunFeedSettings): Promise<void> {
  const { server, kafka } = settings;
  if (!server && !kafka) throw new ContrailError('BAD_USER_INPUT', 'Say where the lines go, with --server or --kafka.');
  const stopped = untilStopped();
  const logger = createLogger(settings);
  const hangUp = new AbortController();
  const log = server ? null : await openKafkaLog(settings, logger);
  try {
    const feed = log
      ? feedLog(settings, log, logger)
      : openFeed(
          settings,
          {
            id: server!,
            token: process.env.CONTRAIL_TOKEN,
            open: (headers, token) => serverDestination(server!, token, headers, hangUp.signal),
          },
          logger,
        );
    await stopped;
    await feed?.stop();
  } finally {
    hangUp.abort();
    await log?.close();
  }
}
