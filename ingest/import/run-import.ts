import { basename } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { RawHeader } from '../../src/log/raw-record.js';
import { mergeRanges, type SequenceRanges } from '../../src/log/sequence-ranges.js';
import { ContrailError } from '../../src/model/contrail-error.js';
import { MINUTE_MS, type Period, SECOND_MS } from '../../src/model/period.js';
import { backoffMs } from '../backoff.js';
import { digest } from '../digest.js';
import { getEnclosingPeriod, padPeriod } from './covered-periods.js';
import { type DatedBatch, datedBatches } from './dated-batches.js';
import { createOverlapError, findOverlap, NO_OVERLAP } from './find-overlap.js';
import type { ImportDestination, Imprint, Lease, LeaseRequest } from './import-destination.js';
import { LeaseRenewer } from './import-lease.js';
import type { ImportPlan } from './plan-import.js';
import { type RecordingScan, scanRecording } from './scan-recording.js';
import type { StoredLine, StoredLineCursor } from './stored-lines.js';
import { Tally } from './tally.js';

export interface ImportOptions {
  destination: ImportDestination;
  headers: readonly RawHeader[];
  onProgress(tally: Tally): void;
  onRetry(error: ContrailError): void;
}

/** A recording with the source under which its lines are numbered. */
interface IdentifiedRecording extends RecordingScan {
  source: string;
  /** Null if the stored imprint is current. */
  imprint: Imprint | null;
  /** The number of lines before `appendedPeriods`. */
  earlierLineCount: number;
  /** The stored imprint of `plan.source` that determined `source`. */
  earlierImprint: Imprint | null;
}

/** A destination that has never responded is more likely mistyped than unavailable. */
const FIRST_RETRY_TIMEOUT_MS = 10 * SECOND_MS;
/** Long enough for a server or a broker to restart. */
const RETRY_TIMEOUT_MS = MINUTE_MS;
/** Druid takes about 120 ms to open a date's segment, and live lines wait meanwhile. This leaves them half the time. */
const NEW_DATE_PAUSE_MS = 250;
const MAX_LEASE_POLL_MS = SECOND_MS;

/** Resolves once every line of the recording is durable. Lines that the receiver already has are skipped. */
export async function runImport(plan: ImportPlan, options: ImportOptions): Promise<Tally> {
  const { destination } = options;
  const { recording, request, lease } = await leaseRecording(plan, options);
  const { source, lineCount, periods, imprint } = recording;
  const { contentHash } = request;
  const renewer = new LeaseRenewer(destination, source, request, lease);

  let tally: Tally;
  try {
    const completedCount = Math.min(lease.completedLineCount, lineCount);
    const isAppended = completedCount > 0 && completedCount >= recording.earlierLineCount;
    const newPeriods = isAppended && recording.appendedPeriods.length > 0 ? recording.appendedPeriods : periods;
    let newestLiveMs: number | null = null;
    const pages = readStoredPages(source, newPeriods, options, (timeMs) => {
      newestLiveMs = Math.max(newestLiveMs ?? timeMs, timeMs);
    });
    const { storedRanges, ambiguousCount } =
      completedCount === lineCount ? NO_OVERLAP : await findOverlap(plan, newPeriods, pages);

    const start = { name: basename(plan.recording.name), lineCount, periods, imprint, contentHash };
    await retryWithBackoff(() => renewer.assertHeld().then(() => destination.startImport(source, start)), options);

    const leadingCount = Number(plan.startsMidLine);
    const skipped = mergeRanges([[0, Math.max(leadingCount, completedCount)], ...storedRanges]);
    tally = new Tally(lineCount - leadingCount, options.headers);
    tally.skippedCount = skipped.reduce((sum, [first, end]) => sum + end - first, -leadingCount);
    tally.partialCount = leadingCount + Number(recording.endsMidLine);
    tally.ambiguousCount = ambiguousCount;
    tally.newestLiveMs = newestLiveMs;
    if (tally.skippedCount < tally.lineCount) await sendLines(plan, recording, skipped, tally, renewer, options);
  } catch (error) {
    await renewer.stopRenewing();
    // If this fails too, the lease expires.
    await destination.releaseLease(source, { completedLineCount: null, contentHash }).catch(() => {});
    throw error;
  }
  await renewer.stopRenewing();
  await retryWithBackoff(
    () => destination.releaseLease(source, { completedLineCount: lineCount, contentHash }),
    options,
  );
  return tally;
}

/** Repeats the identification if another import changed the imprint before the lease was acquired. */
async function leaseRecording(plan: ImportPlan, options: ImportOptions) {
  const { destination } = options;
  for (;;) {
    const recording = await identifyRecording(plan, options);
    const { source, marks, periods, imprint, earlierImprint } = recording;
    const contentHash = digest(JSON.stringify([plan.firstTimeMs, marks]));
    const request = { period: padPeriod(getEnclosingPeriod(periods), SECOND_MS), contentHash };
    const lease = await waitForLease(source, request, options);
    const stored = await retryWithBackoff(() => destination.readImprint(plan.source), options);
    const isIdentified = isDeepStrictEqual(stored, earlierImprint) || (imprint && isDeepStrictEqual(stored, imprint));
    if (isIdentified) return { recording, request, lease };
    await retryWithBackoff(() => destination.releaseLease(source, { completedLineCount: null, contentHash }), options);
  }
}

/**
 * The log deduplicates by source and line index, so a recording uses the source of its first line only if the lines
 * stored under that source are its own. Otherwise its source is a hash of all its lines.
 */
async function identifyRecording(plan: ImportPlan, options: ImportOptions): Promise<IdentifiedRecording> {
  const { source, firstTimeMs } = plan;
  const earlier = await retryWithBackoff(
    () => options.destination.readImprint(source),
    options,
    FIRST_RETRY_TIMEOUT_MS,
  );
  if (earlier && earlier.firstTimeMs !== firstTimeMs) {
    const [then, now] = [earlier.firstTimeMs, firstTimeMs].map((timeMs) => new Date(timeMs).toISOString());
    throw createOverlapError(plan, `was imported before as starting at ${then}, and would now start at ${now}.`);
  }

  const scan = { ...(await scanRecording(plan, earlier?.marks ?? [])), earlierImprint: earlier };
  const { marks, difference, unchecked } = scan;
  const earlierLineCount = earlier?.marks.at(-1)?.[0] ?? 0;
  if (!difference && !unchecked) {
    const isCurrent = earlier !== null && (marks.at(-1)?.[0] ?? 0) <= earlierLineCount;
    return { ...scan, source, imprint: isCurrent ? null : { firstTimeMs, marks }, earlierLineCount };
  }
  if (!plan.during) {
    return { ...scan, source: digest(source, JSON.stringify(marks)), imprint: null, earlierLineCount: Infinity };
  }
  const mismatch = difference
    ? `differs from it within lines ${difference.join(' to ')}`
    : `is shorter, and its lines ${unchecked!.join(' to ')} cannot be compared without timestamps`;
  throw createOverlapError(plan, `begins like a recording that this receiver already has, but ${mismatch}.`);
}

async function waitForLease(
  source: string,
  request: LeaseRequest & { period: Period },
  options: ImportOptions,
): Promise<Lease> {
  for (let attempt = 1; ; attempt++) {
    const lease = await retryWithBackoff(() => options.destination.acquireLease(source, request), options);
    if (lease) return lease;
    if (attempt === 1) {
      options.onRetry(new ContrailError('UNAVAILABLE', 'Another import for this receiver and period is running.'));
    }
    await setTimeout(Math.random() * MAX_LEASE_POLL_MS);
  }
}

async function* readStoredPages(
  source: string,
  periods: Period[],
  options: ImportOptions,
  onLiveLine: (timeMs: number) => void,
): AsyncGenerator<StoredLine[]> {
  let cursor: StoredLineCursor | null = null;
  do {
    const query = { periods, cursor };
    const page = await retryWithBackoff(() => options.destination.readStoredLines(source, query), options);
    for (const { origin, timeMs } of page.lines) if (origin === 'LIVE') onLiveLine(timeMs);
    yield page.lines;
    cursor = page.cursor as StoredLineCursor | null;
  } while (cursor);
}

async function sendLines(
  plan: ImportPlan,
  { source, lineCount, endsMidLine }: IdentifiedRecording,
  skipped: SequenceRanges,
  tally: Tally,
  renewer: LeaseRenewer,
  options: ImportOptions,
): Promise<void> {
  const sendBatch = async (batch: DatedBatch): Promise<void> => {
    const sent = await retryWithBackoff(
      () => renewer.assertHeld().then(() => options.destination.send(batch)),
      options,
    );
    tally.add(batch, sent);
    options.onProgress(tally);
    const opensSegments = !sent.queryable && sent.storedCount > 0 && batch.newDateCount > 1;
    if (opensSegments) await setTimeout(batch.newDateCount * NEW_DATE_PAUSE_MS);
  };

  // One batch is in flight at a time, which keeps the lines in order, while the next is read.
  const batches = datedBatches({ ...plan, source }, lineCount + Number(endsMidLine), skipped, Date.now);
  for (let next = await batches.next(); !next.done;)
    [, next] = await Promise.all([sendBatch(next.value), batches.next()]);
}

async function retryWithBackoff<Result>(
  attempt: () => Promise<Result>,
  { onRetry }: ImportOptions,
  timeoutMs = RETRY_TIMEOUT_MS,
): Promise<Result> {
  const deadlineMs = Date.now() + timeoutMs;
  for (let failureCount = 1; ; failureCount++) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof ContrailError && error.retryable)) throw error;
      if (Date.now() > deadlineMs) {
        throw new ContrailError(error.code, `${error.message} Run the import again: it goes on where it stopped.`, {
          cause: error,
        });
      }
      if (failureCount === 1) onRetry(error);
      await setTimeout(backoffMs(failureCount));
    }
  }
}
