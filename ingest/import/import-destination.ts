import type { Log } from '../../src/log/log.js';
import type { RawHeader } from '../../src/log/raw-record.js';
import type { Period } from '../../src/model/period.js';
import type { Store } from '../../src/store/store.js';
import type { Destination } from '../delivery/destination.js';
import { logDestination } from '../delivery/log-destination.js';
import { readHeaders } from '../transform/read-headers.js';
import { ImportRegistry } from './import-registry.js';
import { readStoredLines, type StoredLinePage, type StoredLineQuery } from './stored-lines.js';

/** What is stored about a recording, to distinguish it from another that begins with the same line. */
export interface Imprint {
  firstTimeMs: number;
  /** Hashes of its first `lineCount` lines, shortest first. */
  marks: [lineCount: number, hash: string][];
}

export interface Lease {
  acquiredAtMs: number;
  /** An earlier import of this source has completed for this many lines. */
  completedLineCount: number;
}

export interface LeaseRequest {
  /** Distinguishes recordings that have the same source. */
  contentHash: string;
}

export interface ImportStart {
  /** The recording's file name, for the action log. */
  name: string;
  lineCount: number;
  periods: Period[];
  /** Null if the stored imprint is current. */
  imprint: Imprint | null;
}

/** The calls of an import besides `send`. Each takes a source and plain data, so that it can be an HTTP request. */
export interface ImportProtocol {
  /** Null while an import of another recording holds a lease on this source or on an overlapping period. */
  acquireLease(source: string, request: LeaseRequest & { period: Period }): Promise<Lease | null>;
  /** False if the lease expired and another import has used the period since `acquiredAtMs`. */
  renewLease(source: string, request: LeaseRequest & { period: Period; acquiredAtMs: number }): Promise<boolean>;
  /** `completedLineCount` is null if the import failed. */
  releaseLease(source: string, request: LeaseRequest & { completedLineCount: number | null }): Promise<void>;
  readStoredLines(source: string, request: StoredLineQuery): Promise<StoredLinePage>;
  /** Called once before the first `send`. It adds the entry to the action log. */
  startImport(source: string, request: LeaseRequest & ImportStart): Promise<void>;
}

export interface ImportDestination extends Destination, ImportProtocol {
  readImprint(source: string): Promise<Imprint | null>;
}

export interface ImportBackend {
  log: Log;
  /** Null for `--kafka` without `--druid`. */
  store: Store | null;
}

/** A destination in this process, for the receiver that `headers` name. `actor` is written to the action log. */
export function createImportDestination(
  { log, store }: ImportBackend,
  headers: readonly RawHeader[],
  actor: string,
): ImportDestination & Pick<ImportRegistry, 'writeImprint'> {
  const registry = new ImportRegistry(log, readHeaders(headers).receiverId, actor);
  return {
    ...logDestination(log, headers),
    readImprint: (source) => registry.readImprint(source),
    writeImprint: (source, imprint) => registry.writeImprint(source, imprint),
    acquireLease: (source, { period, contentHash }) => registry.bindContent(contentHash).acquireLease(source, period),
    renewLease: (source, { period, acquiredAtMs, contentHash }) =>
      registry.bindContent(contentHash).renewLease(source, period, acquiredAtMs),
    releaseLease: (source, { completedLineCount, contentHash }) =>
      registry.bindContent(contentHash).releaseLease(source, completedLineCount),
    readStoredLines: (source, query) => readStoredLines({ log, store }, registry.receiverId, source, query),
    startImport: (source, start) => registry.bindContent(start.contentHash).startImport(source, start),
  };
}
