import type { Logger } from 'pino';
import type { Log, TailStart } from '../log/log.js';
import { pause } from '../log/pause.js';
import { ContrailError } from '../model/contrail-error.js';
import { type Clock, SECOND_MS } from '../model/period.js';
import { forEachSlice, takeCheckpoint, yieldIfOverBudget } from '../util/event-loop.js';
import { CurrentSky } from './current-sky.js';
import { ONLINE_MS } from './online-receivers.js';
import type { RunningSky } from './sky.js';

const SWEEP_EVERY_MS = SECOND_MS;
/** A few milliseconds of fusion. */
const SLICE_MESSAGES = 200;
const RETRY_MS = SECOND_MS;
/** A map that is this far behind misleads, so another process had better serve it. */
const LAG_LIMIT_MS = 30 * SECOND_MS;

/** Fills a sky from the log's last minutes, and keeps it current until `close`. */
export function startSky(log: Log, clock: Clock, logger: Logger): RunningSky {
  const sky = new CurrentSky(clock);
  const controller = new AbortController();
  const { signal } = controller;
  let failure: string | null = null;
  let isBehind = false;

  async function follow(): Promise<void> {
    let start: TailStart = { sinceMs: clock() - ONLINE_MS, liveOnly: true };
    let readUntilMs = start.sinceMs;
    while (!signal.aborted) {
      try {
        for await (const { messages, cursor, caughtUp } of log.tail(start, signal)) {
          start = { after: cursor };
          readUntilMs = messages.at(-1)?.processedAtMs ?? readUntilMs;
          await forEachSlice(messages, SLICE_MESSAGES, (slice) => sky.add(slice));
          if (caughtUp && !sky.isFilled) sky.sweep();
          sky.isFilled ||= caughtUp;
          isBehind = !caughtUp && sky.counts().lagMs > LAG_LIMIT_MS;
          failure = null;
        }
      } catch (error) {
        if (signal.aborted) return;
        // Such as after the topic was recreated. The sky needs only what is recent, so it can go on from a time.
        if (error instanceof ContrailError && error.code === 'CURSOR_EXPIRED') {
          start = { sinceMs: Math.max(readUntilMs, clock() - ONLINE_MS) };
        }
        const text = `The live sky cannot read the log: ${(error as Error).message}`;
        if (text !== failure) logger.warn({ err: error }, 'The live sky cannot read the log, and keeps trying');
        failure = text;
      }
      await pause(RETRY_MS, signal);
    }
  }

  async function sweep(): Promise<void> {
    takeCheckpoint();
    for (const _ of sky.sweepInSteps()) await yieldIfOverBudget();
  }

  const following = follow();
  let sweeping: Promise<void> | null = null;
  const sweeps = setInterval(() => (sweeping ??= sweep().finally(() => (sweeping = null))), SWEEP_EVERY_MS);

  return Object.assign(sky, {
    problems(): string[] {
      if (failure) return [failure];
      if (!sky.isFilled) return ['The live sky is still being filled from the log.'];
      return isBehind ? [`The live sky is ${Math.round(sky.counts().lagMs / SECOND_MS)} s behind the log.`] : [];
    },

    async close(): Promise<void> {
      clearInterval(sweeps);
      controller.abort();
      await following;
    },
  });
}
