import { readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { gunzipSync, gzipSync } from 'node:zlib';
import type { Logger } from 'pino';
import { ceilTo } from '../../src/model/period.js';
import type { Batch, Line } from '../delivery/batch.js';
import { decodeBatches, encodeBatch } from '../delivery/ndjson.js';
import { LineSplitter } from '../line-splitter.js';
import { FileJournal } from './file-journal.js';
import type { BatchLimit, BatchQueue, PendingBatch } from './send-batches.js';

/** A batch and its index in the order of sending, which continues across restarts. */
export interface IndexedBatch extends Batch {
  batchIndex: number;
}

interface SpoolFile {
  batchIndex: number;
  sizeBytes: number;
  /** Not persisted: after a restart these lines are sent again, and the log deduplicates them by sequence number. */
  acknowledgedCount: number;
}

export const PRIVATE_FILE_MODE = 0o600;
const JOURNAL_FILE = 'journal.json';
const FILE_NAME = /^(\d+)\.ndjson\.gz$/;
/** The least that a file takes on most disks. */
const BLOCK_BYTES = 4096;

/** The indexes of the batches in a spool's directory, oldest first. */
export function listBatchIndexes(directory: string): number[] {
  return readdirSync(directory)
    .flatMap((name) => FILE_NAME.exec(name)?.[1] ?? [])
    .map(Number)
    .sort((a, b) => a - b);
}

/**
 * Batches that wait on disk, a file each. Past `maxBytes` the oldest are dropped. Calls block, which costs a few
 * milliseconds every few seconds during an outage, and leaves no moment at which a batch is neither in memory nor on disk.
 */
export class Spool implements BatchQueue {
  /** For a destination that cannot itself tell which of the spooled lines it has stored. */
  readonly journal: FileJournal;
  /** Oldest first. */
  private readonly files: SpoolFile[] = [];
  private sizeBytes = 0;
  private lastBatchIndex: number;

  constructor(
    private readonly directory: string,
    private readonly maxBytes: number,
    private readonly logger: Logger,
  ) {
    const journalFile = { path: join(directory, JOURNAL_FILE), mode: PRIVATE_FILE_MODE };
    this.journal = new FileJournal(journalFile, () => this.hasBacklog, logger);
    const batchIndexes = listBatchIndexes(directory);
    for (const batchIndex of batchIndexes) {
      const stats = statSync(this.getPath(batchIndex), { throwIfNoEntry: false });
      if (stats) this.addFile(batchIndex, stats.size);
    }
    // Starting from the clock orders the batches of different spools, and keeps a restart from reusing a file name.
    this.lastBatchIndex = Math.max(batchIndexes.at(-1) ?? 0, Date.now());
  }

  get hasBacklog(): boolean {
    return this.files.length > 0;
  }

  allocateBatchIndex(): number {
    return ++this.lastBatchIndex;
  }

  put(batch: IndexedBatch): void {
    // Part of the batch may be stored already, which a restart must know.
    this.journal.flush();
    const bytes = gzipSync(encodeBatch(batch));
    const unfinished = join(this.directory, 'unfinished');
    try {
      writeFileSync(unfinished, bytes, { flush: true, mode: PRIVATE_FILE_MODE });
      renameSync(unfinished, this.getPath(batch.batchIndex));
    } catch (err) {
      return this.logger.error({ err, lineCount: batch.lines.length }, 'Lines are lost: the spool cannot be written');
    }
    this.addFile(batch.batchIndex, bytes.length);
    while (this.sizeBytes > this.maxBytes && this.files.length > 1) {
      this.logger.error(
        { maxBytes: this.maxBytes },
        'Lines are lost: the spool is full, so its oldest batch is dropped',
      );
      this.remove(this.files[0].batchIndex);
    }
  }

  /** Joins files while their sequence numbers are consecutive, and splits the one in which `limit` is reached. */
  peekBatch(limit: BatchLimit): PendingBatch | null {
    const lines: Line[] = [];
    const parts: { file: SpoolFile; endIndex: number; isComplete: boolean }[] = [];
    let origin: Batch['origin'] = null;
    let sizeBytes = 0;
    const isFull = () => lines.length >= limit.lineCount || sizeBytes >= limit.sizeBytes;

    while (parts.length < this.files.length && !isFull()) {
      const file = this.files[parts.length];
      const stored = this.readBatch(file.batchIndex);
      if (!stored) continue;
      let endIndex = file.acknowledgedCount;
      if (parts.length === 0) origin = advanceOrigin(stored.origin, endIndex);
      else if (!isDeepStrictEqual(stored.origin, advanceOrigin(origin, lines.length))) break;
      for (; endIndex < stored.lines.length && !isFull(); endIndex++) {
        lines.push(stored.lines[endIndex]);
        sizeBytes += stored.lines[endIndex].bytes.length;
      }
      parts.push({ file, endIndex, isComplete: endIndex === stored.lines.length });
    }
    if (lines.length === 0) return null;

    const acknowledge = (): void => {
      for (const { file, endIndex, isComplete } of parts) {
        if (isComplete) this.remove(file.batchIndex);
        else file.acknowledgedCount = endIndex;
      }
    };
    return { lines, origin, acknowledge };
  }

  remove(batchIndex: number): void {
    if (this.forgetFile(batchIndex)) rmSync(this.getPath(batchIndex), { force: true });
  }

  /** If the file is unreadable, removes it from `files` and returns null. */
  private readBatch(batchIndex: number): Batch | null {
    const path = this.getPath(batchIndex);
    try {
      const [{ lines, origin }] = decodeBatches(new LineSplitter(Infinity).push(gunzipSync(readFileSync(path))));
      return { lines, origin };
    } catch (err) {
      // A missing file was sent by another feed, while this spool had no owner.
      if ((err as NodeJS.ErrnoException).code !== 'ENOENT') {
        this.logger.error({ err, path }, 'A spool file cannot be read; it is left where it is');
      }
      this.forgetFile(batchIndex);
      return null;
    }
  }

  private addFile(batchIndex: number, contentBytes: number): void {
    const file = { batchIndex, sizeBytes: ceilTo(contentBytes, BLOCK_BYTES), acknowledgedCount: 0 };
    this.files.splice(this.files.findLastIndex((other) => other.batchIndex < batchIndex) + 1, 0, file);
    this.sizeBytes += file.sizeBytes;
  }

  private forgetFile(batchIndex: number): boolean {
    const index = this.files.findIndex((file) => file.batchIndex === batchIndex);
    if (index >= 0) this.sizeBytes -= this.files.splice(index, 1)[0].sizeBytes;
    return index >= 0;
  }

  private getPath(batchIndex: number): string {
    return join(this.directory, `${batchIndex}.ndjson.gz`);
  }
}

function advanceOrigin(origin: Batch['origin'], lineCount: number): Batch['origin'] {
  return origin && { source: origin.source, firstSequence: origin.firstSequence + lineCount };
}
