import { readFileSync } from 'node:fs';
import type { Logger } from 'pino';
import type { SupervisorWatch } from '../../ingest/supervisors/supervisor-watch.js';
import type { Supervisors } from '../../ingest/supervisors/supervisors.js';
import type { Log } from '../log/log.js';
import { ContrailError } from '../model/contrail-error.js';
import { SECOND_MS } from '../model/period.js';
import { preparePrivateDirectory } from '../server/access/data-directory.js';
import type { Retention } from '../store/retention.js';
import type { Store } from '../store/store.js';
import type { BackendSettings } from './backend-settings.js';
import { openKafkaLog } from './kafka-settings.js';
import { badSetting } from './setting.js';

export { type BackendSettings, backendSettings, dataSetting } from './backend-settings.js';

export interface Backend {
  log: Log;
  store: Store;
  /** Both are null on the embedded store. */
  supervisors: Supervisors | null;
  supervisorWatch: SupervisorWatch | null;
  close(): Promise<void>;
}

/** Kafka and Druid if they are named, without waiting for either; else the embedded store. Each loads only when used. */
export async function openBackend(settings: BackendSettings, logger: Logger): Promise<Backend> {
  const { kafka, druid } = settings;
  if (!kafka !== !druid)
    throw badSetting('--kafka and --druid go together: give both, or neither for the embedded store.');
  const parts = await (kafka && druid
    ? openCluster({ ...settings, kafka, druid }, logger)
    : openFolder(settings, logger));
  return {
    ...parts,
    close() {
      parts.supervisorWatch?.close();
      return parts.log.close().finally(() => parts.store.close());
    },
  };
}

async function openFolder(settings: BackendSettings, logger: Logger): Promise<Omit<Backend, 'close'>> {
  const { openEmbedded } = await import('../store/duckdb/open-embedded.js');
  try {
    preparePrivateDirectory(settings.data);
  } catch (cause) {
    throw new ContrailError('UNAVAILABLE', `Cannot use --data ${settings.data}: ${(cause as Error).message}`, {
      cause,
    });
  }
  const embedded = {
    folder: settings.data,
    memoryMb: settings.storeMemory,
    servesLiveData: settings.servesLiveData,
    topic: settings.rawTopic,
    retention: retentionOf(settings),
    queryTimeoutMs: settings.queryTimeout * SECOND_MS,
  };
  const { log, store } = await openEmbedded(embedded, logger, Date.now);
  return { log, store, supervisors: null, supervisorWatch: null };
}

async function openCluster(
  settings: BackendSettings & { kafka: string[]; druid: string },
  logger: Logger,
): Promise<Omit<Backend, 'close'>> {
  const { druid: url, druidOverlord: overlord = url, druidCoordinator: coordinator = overlord, table } = settings;
  const { druidUsername: username, druidPassword: password } = settings;
  if (!username !== !password) throw badSetting('--druid-username and --druid-password go together: give both.');
  const retention = retentionOf(settings);
  const [{ DruidHttp }, { openDruid }, { Overlord }, { Supervisors }, { SupervisorWatch }] = await Promise.all([
    import('../store/druid/druid-http.js'),
    import('../store/druid/open-druid.js'),
    import('../../ingest/supervisors/overlord.js'),
    import('../../ingest/supervisors/supervisors.js'),
    import('../../ingest/supervisors/supervisor-watch.js'),
  ]);

  const http = new DruidHttp({ username, password, ca: readPem('--druid-ca-file', settings.druidCaFile) });
  const log = await openKafkaLog(settings, logger);
  const queries = {
    concurrency: settings.druidConcurrency,
    queryTimeoutMs: settings.queryTimeout * SECOND_MS,
    freshnessMs: settings.freshness * SECOND_MS,
  };
  const store = openDruid({ url, table, retention, ...queries }, http, log, logger, Date.now);
  const kafka = {
    topic: settings.jsonTopic,
    brokers: settings.druidKafka ?? settings.kafka,
    tls: Boolean(settings.kafkaTls || settings.kafkaCaFile),
    ca: readPem('--kafka-ca-file', settings.kafkaCaFile),
    saslMechanism: settings.kafkaSasl,
  };
  const supervisors = new Supervisors(
    new Overlord(http, { overlord, coordinator }),
    log.enriched,
    { table, retention, kafka, taskCount: settings.druidTasks },
    log.control,
    Date.now,
  );
  return { log, store, supervisors, supervisorWatch: new SupervisorWatch(supervisors, logger) };
}

function retentionOf({ retention, rollUpRetention }: BackendSettings): Retention {
  if (rollUpRetention !== undefined && rollUpRetention < (retention ?? Infinity)) {
    throw badSetting(
      '--roll-up-retention needs a --retention that is no longer: messages are found through the roll-ups.',
    );
  }
  return { messageDays: retention ?? null, rollUpDays: rollUpRetention ?? null };
}

/** Only the certificates: such a file may also hold a key, and Kafka's goes into the supervisors' specs. */
function readPem(flag: string, path: string | undefined): string | undefined {
  if (path === undefined) return undefined;
  try {
    const certificates = readFileSync(path, 'utf8').match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g);
    if (!certificates) throw new Error('it holds no PEM certificate');
    return certificates.join('\n');
  } catch (error) {
    throw badSetting(`${flag} cannot be read: ${(error as Error).message}`);
  }
}
