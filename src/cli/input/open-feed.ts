import { decodeJwt } from 'jose';
import type { Logger } from 'pino';
import type { Destination } from '../../../ingest/delivery/destination.js';
import type { SendOptions } from '../../../ingest/feed/send-batches.js';
import { openSpools, type SpoolSettings } from '../../../ingest/feed/spool-directories.js';
import { type Feed, startFeed } from '../../../ingest/feed/start-feed.js';
import { logDestination } from '../../../ingest/delivery/log-destination.js';
import { receiverHeaders } from '../../../ingest/raw-entry.js';
import type { Log } from '../../log/log.js';
import type { Journal, RawHeader } from '../../log/raw-record.js';
import { ContrailError } from '../../model/contrail-error.js';
import { SECOND_MS } from '../../model/period.js';
import type { KafkaSettings } from '../kafka-settings.js';
import type { FeedSettings } from './feed-settings.js';

type Settings = FeedSettings & Pick<KafkaSettings, 'kafka' | 'rawTopic'>;

interface FeedTarget {
  /** Differs between destinations, so that one's spool is not sent to another. */
  id: string;
  /** The token that authorizes `--receiver`, if the destination needs one. */
  token?: string;
  open(headers: RawHeader[], token?: string): Destination;
}

const BYTES_PER_MB = 1024 * 1024;

/** Follows `--from` into a log. Null without `--from`. */
export function feedLog(settings: Settings, log: Log, logger: Logger): Feed | null {
  const id = settings.kafka ? `kafka://${settings.kafka.toSorted().join(',')}/${settings.rawTopic}` : 'embedded';
  return openFeed(settings, { id, open: (headers) => logDestination(log, headers) }, logger);
}

export function openFeed(settings: Settings, target: FeedTarget, logger: Logger): Feed | null {
  const { from, receiver, location, data } = settings;
  if (!from) return null;
  if (!receiver)
    throw new ContrailError('BAD_USER_INPUT', '--from needs --receiver, the id that its lines are stored under.');

  const createSend = (spooled: SpoolSettings, journal: Journal): SendOptions['send'] => {
    const token = spooled.receiver === receiver ? target.token : (spooled.feederToken ?? target.token);
    const destination = target.open(receiverHeaders({ id: spooled.receiver, location: spooled.location }), token);
    if (!settings.kafka) return (batch) => destination.send(batch);
    // With a journal, only the raw topic is touched, so a receiver needs no more permissions in Kafka than kcat does.
    return ({ lines, origin }) => destination.send({ lines, origin: origin && { ...origin, journal } });
  };
  const feederToken = isFeederToken(target.token, receiver) ? target.token : undefined;
  const current = { receiver, location, from, destination: target.id, feederToken };
  const { spool, earlier, close } = openSpools(data, current, settings.spoolSize * BYTES_PER_MB, logger);
  const feed = startFeed({
    from: { ...from, idleMs: settings.idleTimeout * SECOND_MS },
    send: createSend(current, spool.journal),
    spool,
    earlierSpools: earlier.map(({ directory, settings: spooled, queue, journal }) => ({
      queue,
      send: createSend(spooled, journal),
      isSameReceiver: spooled.receiver === receiver,
      logger: logger.child({ directory, receiver: spooled.receiver }),
    })),
    clock: Date.now,
    logger,
  });
  return { stop: () => feed.stop().finally(close) };
}

/** Whether `token` is one from `contrail token` that only sends `receiver`'s lines. No other is ever written to disk. */
function isFeederToken(token: string | undefined, receiver: string): boolean {
  try {
    const claims = decodeJwt(token ?? '');
    return claims.iss === 'contrail' && claims.role === 'feeder' && claims.receiver === receiver;
  } catch {
    return false;
  }
}
