import { randomUUID } from 'node:crypto';
import { SECOND_MS } from '../../src/model/period.js';
import { BATCH_BYTES, BATCH_LINES, type Line } from '../delivery/batch.js';
import type { BatchLimit, BatchQueue, PendingBatch } from './send-batches.js';
import type { IndexedBatch, Spool } from './spool.js';

/** How long a line may be only in memory, and so the most that a crash of the feed itself can lose. */
const UNSAVED_MS = 2 * SECOND_MS;

/** Lines in the order they were read, until they are acknowledged. They touch the disk only if sending falls behind. */
export class Outbox implements BatchQueue {
  private readonly source = randomUUID();
  private nextSequence = 0;
  private lines: Line[] = [];
  private sizeBytes = 0;
  /** Handed out, and not on disk. */
  private unsaved: IndexedBatch | null = null;
  private saveTimer: NodeJS.Timeout | undefined;

  constructor(private readonly spool: Spool) {}

  get hasBacklog(): boolean {
    return this.spool.hasBacklog;
  }

  add(line: Line): void {
    this.lines.push(line);
    this.sizeBytes += line.bytes.length;
    if (this.lines.length >= BATCH_LINES || this.sizeBytes >= BATCH_BYTES) this.save();
    else this.saveTimer ??= setTimeout(() => this.save(), UNSAVED_MS);
  }

  /** `limit` does not split a batch that is only in memory: if it fails for its size, it soon moves to the spool. */
  peekBatch(limit: BatchLimit): PendingBatch | null {
    const spooled = this.unsaved ? null : this.spool.peekBatch(limit);
    if (spooled) return { ...spooled, acknowledge: () => this.acknowledge(spooled.acknowledge) };
    const batch = (this.unsaved ??= this.seal());
    // `save` may have moved it to the spool by the time that it is acknowledged.
    return batch && { ...batch, acknowledge: () => this.acknowledge(() => this.spool.remove(batch.batchIndex)) };
  }

  private acknowledge(removeFromSpool: () => void): void {
    this.unsaved = null;
    removeFromSpool();
    // What is left came while that batch travelled, and is about to go itself.
    if (this.hasBacklog) return;
    if (this.lines.length > 0) this.saveTimer?.refresh();
    else this.stopTimer();
  }

  /** Puts all that is in memory on disk. */
  save(): void {
    this.stopTimer();
    for (const batch of [this.unsaved, this.seal()]) if (batch) this.spool.put(batch);
    this.unsaved = null;
  }

  private stopTimer(): void {
    clearTimeout(this.saveTimer);
    this.saveTimer = undefined;
  }

  private seal(): IndexedBatch | null {
    const { lines, source, nextSequence } = this;
    if (lines.length === 0) return null;
    this.nextSequence += lines.length;
    this.lines = [];
    this.sizeBytes = 0;
    return { lines, origin: { source, firstSequence: nextSequence }, batchIndex: this.spool.allocateBatchIndex() };
  }
}
