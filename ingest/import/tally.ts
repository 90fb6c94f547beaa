import type { RawHeader } from '../../src/log/raw-record.js';
import { type Check, checksIn } from '../../src/model/check.js';
import type { Message, MessageStatus } from '../../src/model/message.js';
import type { Batch } from '../delivery/batch.js';
import type { Sent } from '../delivery/destination.js';
import { toEntries } from '../delivery/to-entries.js';
import { openTransformer } from '../transform/open-transformer.js';

/** What became of a recording's lines so far. */
export class Tally {
  /** Stored by an earlier import or by a live feed. The other counts exclude them. */
  skippedCount = 0;
  /** Partial first and last lines, which are not stored. */
  partialCount = 0;
  /** Stored although an adjoining recording has an identical line at the cut. */
  ambiguousCount = 0;
  storedCount = 0;
  readonly statuses: Record<MessageStatus, number> = { ACCEPTED: 0, REJECTED: 0, IGNORED: 0 };
  readonly failures = new Map<Check, { count: number; firstReason: string }>();
  firstMs = Infinity;
  lastMs = -Infinity;
  /** The time of a live feed's newest line in the compared periods. Null if they have no live line. */
  newestLiveMs: number | null = null;
  private readonly transformer = openTransformer(null);

  constructor(
    readonly lineCount: number,
    private readonly headers: readonly RawHeader[],
  ) {}

  add({ lines }: Batch, { storedCount, messages }: Sent): void {
    this.storedCount += storedCount;
    this.skippedCount += lines.length - storedCount;
    if (messages) return messages.forEach((message) => this.count(message));
    // The transform runs elsewhere, and maybe later. It is a pure function, so running it here tells the same.
    for (const { key, value, headers, timestampMs } of toEntries(
      lines.slice(lines.length - storedCount),
      this.headers,
    )) {
      this.count(
        this.transformer.apply({ key, value, headers, timestampMs, topic: '', epoch: '', partition: 0, offset: 0 }),
      );
    }
  }

  private count({ status, timeMs, failedChecks, checkDetails }: Message): void {
    this.statuses[status]++;
    this.firstMs = Math.min(this.firstMs, timeMs);
    this.lastMs = Math.max(this.lastMs, timeMs);
    if (failedChecks === 0) return;
    for (const check of checksIn(failedChecks)) {
      const failure = this.failures.get(check) ?? { count: 0, firstReason: JSON.parse(checkDetails ?? '{}')[check] };
      failure.count++;
      this.failures.set(check, failure);
    }
  }
}
