import type { Logger } from 'pino';
import { pause } from '../../src/log/pause.js';
import { ContrailError } from '../../src/model/contrail-error.js';
import { type Clock, SECOND_MS } from '../../src/model/period.js';
import { isValidClockTime } from '../../src/model/time-bounds.js';
import { backoffMs } from '../backoff.js';
import { type Batch, BATCH_BYTES, BATCH_LINES } from '../delivery/batch.js';

/** A batch ends with the line that reaches either value. */
export interface BatchLimit {
  lineCount: number;
  sizeBytes: number;
}

export interface PendingBatch extends Batch {
  /** Removes the lines from their queue. */
  acknowledge(): void;
}

export interface BatchQueue {
  /** Whether lines wait on disk. */
  readonly hasBacklog: boolean;
  /** The oldest lines that are not acknowledged; null if there are none. */
  peekBatch(limit: BatchLimit): PendingBatch | null;
}

export interface SendOptions {
  /** Resolves once the lines are durable. */
  send(batch: Batch): Promise<unknown>;
  clock: Clock;
  logger: Logger;
}

export interface SendSignals {
  /** After this, sending ends when the queue is empty. */
  inputEnded: AbortSignal;
  /** After this, sending ends at the first failure. */
  stopping: AbortSignal;
  /** After this, no request starts. */
  stopped: AbortSignal;
}

/** Live lines accumulate for this long: short beside the live state's one second, and it keeps commits few. */
const LINGER_MS = 200;
/** About 80 lines, or 2 kB compressed. A link that cannot carry that in one request cannot carry a receiver. */
const MIN_BATCH_FRACTION = 1 / 128;
/** Twice this is within the 30 s after which some proxies time out. */
const FAST_REQUEST_MS = 10 * SECOND_MS;
const SLOW_GROWTH_FACTOR = 1.1;

/**
 * Sends a queue in order, one request at a time, and retries every failure. Returns whether the queue was emptied.
 *
 * The size of a request may be why it failed (a timeout on a slow link, a proxy's body limit), so each failure halves
 * the batch limit. A fast request doubles it again. A slow one raises it only a little, since a timeout wastes minutes.
 */
export async function sendBatches(queue: BatchQueue, options: SendOptions, signals: SendSignals): Promise<boolean> {
  const { clock, logger } = options;
  let batchFraction = 1;
  let failureCount = 0;
  let lastReason = '';
  while (!signals.stopped.aborted) {
    const batch = queue.peekBatch({ lineCount: BATCH_LINES * batchFraction, sizeBytes: BATCH_BYTES * batchFraction });
    if (!batch && signals.inputEnded.aborted) return true;
    try {
      if (batch) {
        const startMs = clock();
        await sendWithValidTimestamps(batch, options);
        batch.acknowledge();
        batchFraction = Math.min(batchFraction * (clock() - startMs < FAST_REQUEST_MS ? 2 : SLOW_GROWTH_FACTOR), 1);
        if (failureCount > 0) logger.info('Sending again');
        [failureCount, lastReason] = [0, ''];
      }
      if (!queue.hasBacklog) await pause(LINGER_MS, signals.inputEnded);
    } catch (error) {
      // Even a rejected token is retried: an operator can correct it, and the lines cannot be received again.
      const reason = (error as Error).message;
      if (reason !== lastReason) logger.error({ reason }, 'Cannot send; lines wait in the spool');
      lastReason = reason;
      if (signals.stopping.aborted) return false;
      batchFraction = Math.max(batchFraction / 2, MIN_BATCH_FRACTION);
      await pause(backoffMs(++failureCount), signals.stopping);
    }
  }
  return false;
}

/**
 * Lines that were read while the clock was unset or ahead would be rejected, and block all behind them, so they get the
 * current time. Those that are only ahead are first tried unchanged, since it may be the current time that is wrong, as
 * on a Raspberry Pi that has just started.
 */
async function sendWithValidTimestamps({ lines, origin }: Batch, { send, clock }: SendOptions): Promise<void> {
  const replaceReadTimes = (isWrong: (readAtMs: number) => boolean): Batch => {
    const nowMs = clock();
    if (!isValidClockTime(nowMs)) return { lines, origin };
    const needsReplacing = (readAtMs: number) => !isValidClockTime(readAtMs) || isWrong(readAtMs);
    return {
      lines: lines.map((line) => (needsReplacing(line.readAtMs) ? { ...line, readAtMs: nowMs } : line)),
      origin,
    };
  };
  try {
    await send(replaceReadTimes(() => false));
  } catch (error) {
    const nowMs = clock();
    const isAhead = error instanceof ContrailError && error.extensions.reason === 'CLOCK_AHEAD';
    if (!isAhead || lines.every(({ readAtMs }) => readAtMs <= nowMs)) throw error;
    await send(replaceReadTimes((readAtMs) => readAtMs > nowMs));
  }
}
