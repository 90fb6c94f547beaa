import type { Log } from '../../src/log/log.js';
import { overlaps, type Period, SECOND_MS } from '../../src/model/period.js';
import { scopeSource } from '../delivery/log-destination.js';
import { digest } from '../digest.js';
import { recordAction } from '../operator-actions.js';
import { coalescePeriods } from './covered-periods.js';
import type { ImportStart, Imprint, Lease } from './import-destination.js';

/** Both prefixes are followed by the scoped source. */
export const IMPRINT_PREFIX = 'imprint/';
export const IMPORT_RECORD_PREFIX = 'import/record/';
const LEASE_PREFIX = 'import/lease/';

/** Longer than a write claim on Kafka, so that a killed import's last batch has arrived before its lease expires. */
export const LEASE_DURATION_MS = 15 * SECOND_MS;

/** Which message times an import covers, and where its records are in the raw log. */
export interface ImportRecord {
  /** Null if the import has only an imprint, and its raw records had expired before they were indexed. */
  receiverId: string | null;
  periods: Period[];
  startedAtMs: number;
  /** Of the last import that started. Absent if the record was built from an imprint. */
  contentHash?: string;
  completedLineCount: number;
  epoch: string;
  /** By partition. Null if some of its records are known to have expired. */
  firstOffsets: number[] | null;
  /** Null while the import is running, or after it was killed. */
  endOffsets: number[] | null;
}

interface StoredLease {
  period: Period;
  renewedAtMs: number;
}

/**
 * One receiver's imports in the control store. A lease serializes imports whose periods overlap, because each compares
 * its lines with the stored ones before it writes. It also serializes imports of one source, because each
 * compares its lines with the imprint. Only imports with the same source and `contentHash` share a lease: the log
 * deduplicates those, and a killed import's retry need not wait.
 */
export class ImportRegistry {
  constructor(
    private readonly log: Log,
    readonly receiverId: string,
    private readonly actor: string,
    private readonly contentHash = '',
  ) {}

  /** The registry through which the recording with `contentHash` holds its lease. */
  bindContent(contentHash: string): ImportRegistry {
    return new ImportRegistry(this.log, this.receiverId, this.actor, contentHash);
  }

  readImprint(source: string): Promise<Imprint | null> {
    return this.log.control.get(IMPRINT_PREFIX + scopeSource(this.receiverId, source));
  }

  /** For a client that announces an import with its imprint alone. */
  async writeImprint(source: string, imprint: Imprint): Promise<void> {
    await this.#recordAction(`a recording that starts at ${new Date(imprint.firstTimeMs).toISOString()}`);
    await this.#saveImprint(source, imprint);
  }

  /** Of two concurrent calls, at least one sees the other's lease and yields. */
  async acquireLease(source: string, period: Period): Promise<Lease | null> {
    // Leases are kept by the raw topic's epoch, and on Kafka an append creates that topic if it is missing.
    await this.log.append([]);
    const acquiredAtMs = Date.now();
    await this.#saveLease(source, { period, renewedAtMs: acquiredAtMs });
    if (await this.#hasCompetingLease(source, period)) {
      await this.#saveLease(source, null);
      return null;
    }
    return { acquiredAtMs, completedLineCount: (await this.#readRecord(source))?.completedLineCount ?? 0 };
  }

  async renewLease(source: string, period: Period, acquiredAtMs: number): Promise<boolean> {
    const previous = await this.log.control.get<StoredLease>(this.#getLeaseKey(source));
    await this.#saveLease(source, { period, renewedAtMs: Date.now() });
    if (previous && isActive(previous)) return true;
    if (await this.#hasCompetingLease(source, period)) return false;
    return !(await this.log.control.list<ImportRecord>(IMPORT_RECORD_PREFIX)).some(
      ([key, record]) =>
        record.startedAtMs >= acquiredAtMs &&
        (key === this.#getRecordKey(source)
          ? record.contentHash !== this.contentHash
          : record.receiverId === this.receiverId && record.periods.some((other) => overlaps(other, period))),
    );
  }

  async releaseLease(source: string, completedLineCount: number | null): Promise<void> {
    const record = completedLineCount === null ? null : await this.#readRecord(source);
    if (record) {
      const { partitions } = await this.log.extent();
      await this.log.control.set(this.#getRecordKey(source), {
        ...record,
        completedLineCount: Math.max(record.completedLineCount, completedLineCount!),
        endOffsets: partitions.map(({ endOffset }) => endOffset),
      } satisfies ImportRecord);
    }
    await this.#saveLease(source, null);
  }

  async startImport(source: string, { name, lineCount, periods, imprint }: ImportStart): Promise<void> {
    const [from, to] = [periods[0].fromMs, periods.at(-1)!.toMs].map((timeMs) => new Date(timeMs).toISOString());
    await this.#recordAction(`${JSON.stringify(name)} (${lineCount.toLocaleString('en')} lines, ${from} to ${to})`);

    const [previous, { epoch, partitions }] = await Promise.all([this.#readRecord(source), this.log.extent()]);
    // An imprint without a record leaves open where the source's earlier lines are.
    const isUnindexed = !previous && (await this.readImprint(source)) !== null;
    // The record is written first, so that no imprint of this method is ever without one.
    await this.log.control.set(this.#getRecordKey(source), {
      completedLineCount: 0,
      epoch,
      firstOffsets: partitions.map(({ endOffset }) => (isUnindexed ? 0 : endOffset)),
      ...previous,
      receiverId: this.receiverId,
      periods: coalescePeriods([...(previous?.periods ?? []), ...periods]),
      startedAtMs: Date.now(),
      contentHash: this.contentHash,
      endOffsets: null,
    } satisfies ImportRecord);
    if (imprint) await this.#saveImprint(source, imprint);
  }

  /** Also deletes the expired leases of killed imports. */
  async #hasCompetingLease(source: string, period: Period): Promise<boolean> {
    for (const [key, lease] of await this.log.control.list<StoredLease>(this.#getLeasePrefix())) {
      const isSameSource = key.startsWith(`${this.#getLeasePrefix()}${source}/`);
      if (key === this.#getLeaseKey(source) || !(isSameSource || overlaps(lease.period, period))) continue;
      if (isActive(lease)) return true;
      await this.log.control.set(key, null);
    }
    return false;
  }

  #recordAction(recording: string): Promise<void> {
    const action = `Import of ${recording} for receiver ${JSON.stringify(this.receiverId)}`;
    return recordAction(this.log.control, { kind: 'IMPORT', timeMs: Date.now(), actor: this.actor, action });
  }

  #readRecord(source: string): Promise<ImportRecord | null> {
    return this.log.control.get(this.#getRecordKey(source));
  }

  #saveImprint(source: string, imprint: Imprint): Promise<void> {
    return this.log.control.set(IMPRINT_PREFIX + scopeSource(this.receiverId, source), imprint);
  }

  #saveLease(source: string, lease: StoredLease | null): Promise<void> {
    return this.log.control.set(this.#getLeaseKey(source), lease);
  }

  #getRecordKey(source: string): string {
    return IMPORT_RECORD_PREFIX + scopeSource(this.receiverId, source);
  }

  #getLeaseKey(source: string): string {
    return `${this.#getLeasePrefix()}${source}/${digest(this.contentHash)}`;
  }

  #getLeasePrefix(): string {
    return `${LEASE_PREFIX}${digest(this.receiverId)}/`;
  }
}

function isActive({ renewedAtMs }: StoredLease): boolean {
  return Math.abs(Date.now() - renewedAtMs) < LEASE_DURATION_MS;
}
