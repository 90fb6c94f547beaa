import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { basename, join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import type { Logger } from 'pino';
import type { Journal } from '../../src/log/raw-record.js';
import { ContrailError } from '../../src/model/contrail-error.js';
import type { Point } from '../../src/model/geometry.js';
import { SECOND_MS } from '../../src/model/period.js';
import { digest } from '../digest.js';
import type { BatchQueue } from './send-batches.js';
import { listBatchIndexes, PRIVATE_FILE_MODE, Spool } from './spool.js';

/** The settings that a spool's lines were read under, as its `settings.json` holds them. */
export interface SpoolSettings {
  receiver: string;
  location?: Point;
  from?: { host: string; port: number };
  /** Identifies the server, the Kafka topic or the embedded store. Absent where it is not known. */
  destination?: string;
  /** A token that is valid for `receiver` alone. The token of a later feed may not be. */
  feederToken?: string;
}

export interface OpenedSpools {
  spool: Spool;
  /** The unsent spools of other settings that this feed may send, oldest first. */
  earlier: { directory: string; settings: SpoolSettings; queue: BatchQueue; journal: Journal }[];
  /** Releases the lock on `spool`. */
  close(): void;
}

type CurrentSettings = SpoolSettings & Required<Pick<SpoolSettings, 'from' | 'destination'>>;

const SETTINGS_FILE = 'settings.json';
const LOCK_FILE = 'lock';
/** Spools hold a receiver's location, which is someone's home. */
const PRIVATE_DIRECTORY_MODE = 0o700;
/** Longer than a previous process takes to stop. */
const LOCK_TIMEOUT_MS = 5 * SECOND_MS;
const SQLITE_BUSY = 5;
const LOOPBACK_HOSTS = ['127.0.0.1', 'localhost', '::1'];
/** The usual SBS ports of decoders and of MLAT results. */
const COMMON_SBS_PORTS = [30003, 30106, 31003];

/**
 * Opens the spool of the `current` settings, a directory under `spool/` that is locked while its feed runs, and finds
 * those that feeds with other settings have left. Several feeds may share one `dataDirectory`.
 */
export function openSpools(
  dataDirectory: string,
  current: CurrentSettings,
  maxBytes: number,
  logger: Logger,
): OpenedSpools {
  const root = join(dataDirectory, 'spool');
  const { receiver, location, from, destination } = current;
  const ownDirectory = join(root, digest(JSON.stringify([receiver, location, from, destination])));
  let lock: DatabaseSync | null;
  try {
    mkdirSync(ownDirectory, { recursive: true, mode: PRIVATE_DIRECTORY_MODE });
    accessSync(ownDirectory, constants.W_OK);
    lock = tryLock(ownDirectory, LOCK_TIMEOUT_MS);
    if (!lock) throw new Error('another feed with the same --receiver, --from and destination is using it');
    writeSettings(ownDirectory, current);
  } catch (cause) {
    const message = `Cannot keep a spool under --data ${dataDirectory}: ${(cause as Error).message}`;
    throw new ContrailError('BAD_USER_INPUT', message, { cause });
  }
  try {
    // Release 0.1.0 created it readable by all.
    chmodSync(root, PRIVATE_DIRECTORY_MODE);
  } catch (err) {
    logger.warn({ err, directory: root }, 'Cannot restrict the spool to this user');
  }

  const earlier = readdirSync(root, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && entry.name !== basename(ownDirectory))
    .flatMap(({ name }) => {
      const directory = join(root, name);
      try {
        return openEarlierSpool(directory, current, logger.child({ directory })) ?? [];
      } catch (err) {
        logger.error({ err, directory }, 'Cannot open the spool of earlier settings; it is left where it is');
        return [];
      }
    })
    .sort((a, b) => a.firstBatchIndex - b.firstBatchIndex);
  return { spool: new Spool(ownDirectory, maxBytes, logger), earlier, close: () => lock[Symbol.dispose]() };
}

function openEarlierSpool(directory: string, current: CurrentSettings, logger: Logger) {
  const [firstBatchIndex] = listBatchIndexes(directory);
  const stored = readSettings(directory);
  if (firstBatchIndex === undefined) {
    if (stored) removeIfEmpty(directory);
    return null;
  }
  if (isLocked(directory)) return null;

  const settings = stored ?? identifyLegacySpool(basename(directory), current);
  if (!settings) {
    logger.warn(
      `A spool holds unsent lines of an unknown receiver. To send them, write {"receiver": "ITS_ID"} to ${SETTINGS_FILE} ` +
        'in its directory, and restart',
    );
    return null;
  }
  // Even with the same `receiver` and `from`, the spool may be that of a stopped feed to another server.
  if ((settings.destination ?? current.destination) !== current.destination) {
    logger.warn(
      { receiver: settings.receiver },
      `A spool holds unsent lines for another destination. To send them to this one, remove "destination" and ` +
        `"feederToken" from ${SETTINGS_FILE} in its directory, and restart`,
    );
    return null;
  }
  if (!stored) writeSettings(directory, settings);

  logger.info({ receiver: settings.receiver }, 'Sending lines that were spooled under earlier settings');
  const spool = new Spool(directory, Infinity, logger);
  const queue: BatchQueue = {
    get hasBacklog() {
      return spool.hasBacklog;
    },
    // The lock is tested and not held, so that the spool's own feed can start at any time and take over.
    peekBatch(limit) {
      try {
        const batch = isLocked(directory) ? null : spool.peekBatch(limit);
        if (!batch) removeIfEmpty(directory);
        return batch;
      } catch (err) {
        if (existsSync(directory)) logger.error({ err }, 'Cannot use the spool of earlier settings');
        return null;
      }
    },
  };
  return { directory, settings, queue, journal: spool.journal, firstBatchIndex };
}

/** A spool of release 0.1.0 has no settings file, only a digest of its receiver, host and port as its name. */
function identifyLegacySpool(name: string, current: CurrentSettings): SpoolSettings | null {
  const { receiver, location, from, destination } = current;
  for (const host of [from.host, ...LOOPBACK_HOSTS]) {
    const port = [from.port, ...COMMON_SBS_PORTS].find((each) => digest(receiver, host, String(each)) === name);
    if (port !== undefined) return { receiver, location, from: { host, port }, destination };
  }
  return null;
}

function readSettings(directory: string): SpoolSettings | null {
  const path = join(directory, SETTINGS_FILE);
  if (!existsSync(path)) return null;
  const settings: SpoolSettings = JSON.parse(readFileSync(path, 'utf8'));
  if (typeof settings.receiver !== 'string') throw new Error(`${path} needs "receiver", as a string`);
  return settings;
}

/** Skips an unchanged file, so that a feed can start, and empty its spool, on a full disk. */
function writeSettings(directory: string, settings: SpoolSettings): void {
  const path = join(directory, SETTINGS_FILE);
  const json = `${JSON.stringify(settings, null, 2)}\n`;
  if (existsSync(path) && readFileSync(path, 'utf8') === json) return;
  writeFileSync(`${path}.tmp`, json, { flush: true, mode: PRIVATE_FILE_MODE });
  renameSync(`${path}.tmp`, path);
}

/**
 * Null if another connection holds the lock after `timeoutMs`. An SQLite transaction is Node's one portable file lock,
 * and unlike a pid file it ends with its process.
 */
function tryLock(directory: string, timeoutMs = 0): DatabaseSync | null {
  const path = join(directory, LOCK_FILE);
  if (!existsSync(path)) writeFileSync(path, '', { mode: PRIVATE_FILE_MODE });
  const database = new DatabaseSync(path, { timeout: timeoutMs });
  try {
    database.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    return database;
  } catch (error) {
    database.close();
    if ((error as { errcode?: number }).errcode === SQLITE_BUSY) return null;
    throw error;
  }
}

function isLocked(directory: string): boolean {
  const lock = tryLock(directory);
  lock?.close();
  return lock === null;
}

function removeIfEmpty(directory: string): void {
  const lock = tryLock(directory);
  try {
    if (lock && listBatchIndexes(directory).length === 0) rmSync(directory, { recursive: true, force: true });
  } finally {
    lock?.close();
  }
}
