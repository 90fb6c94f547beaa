import type { Logger } from 'pino';
import type { Log } from '../../src/log/log.js';
import type { RawEntry } from '../../src/log/raw-record.js';
import { type Clock, floorTo, HOUR_MS, MINUTE_MS, SECOND_MS } from '../../src/model/period.js';
import { inRealTime } from './in-real-time.js';
import { liveEntries, recordedEntries } from './simulated-entries.js';
import { Simulation, type SimulationOptions } from './simulation.js';

interface Demo {
  /** Resolves once the hour of history is stored, or the demo has stopped. */
  history: Promise<void>;
  stop(): Promise<void>;
}

const SKY: Omit<SimulationOptions, 'startMs'> = {
  seed: 7,
  aircraftCount: 170,
  receivers: [
    {},
    {},
    { utcOffsetMinutes: 60 },
    {},
    // In the midst of the others, who outvote it.
    { id: 'simulated-fast-clock', location: { latitude: 51.22, longitude: 5.31 }, rangeKm: 140, clockErrorMs: 6000 },
  ],
};
/** A position every two seconds looks alive. History is thinner, so that it loads in seconds. */
const LIVE_RATE = 0.25;
const HISTORY_RATE = 0.04;
/** Sent at once, so that the first look at the sky finds every aircraft with its callsign. */
const HEAD_START_MS = 30 * SECOND_MS;
const LIVE_STEP_MS = 500;
/** Some thousands of lines: enough to be worth a commit, and few enough that live lines do not wait long. */
const HISTORY_STEP_MS = 2 * MINUTE_MS;

/** Feeds the log with simulated receivers: the present first, and meanwhile the hour before it. */
export function startDemo(log: Log, clock: Clock, logger: Logger): Demo {
  const stopping = new AbortController();
  const nowMs = floorTo(clock(), SECOND_MS);
  const liveFromMs = nowMs - HEAD_START_MS;
  const startMs = nowMs - HOUR_MS;
  const present = new Simulation({ ...SKY, startMs, rate: LIVE_RATE });
  const past = new Simulation({ ...SKY, startMs, rate: HISTORY_RATE });

  async function append(entries: RawEntry[]): Promise<void> {
    await log.append(entries).catch((error) => logger.warn({ err: error }, 'Simulated lines could not be stored'));
  }

  async function feedPresent(): Promise<void> {
    const batches = present.batches({ fromMs: nowMs, toMs: Infinity }, LIVE_STEP_MS);
    for await (const { lines } of inRealTime(batches, clock, stopping.signal)) await append(liveEntries(lines));
  }

  async function feedPast(): Promise<void> {
    for (const { lines } of past.batches({ fromMs: startMs, toMs: liveFromMs }, HISTORY_STEP_MS)) {
      if (stopping.signal.aborted) return;
      await append(recordedEntries(lines, clock()));
    }
    logger.info('The hour of simulated history is stored');
  }

  const [headStart] = present.batches({ fromMs: liveFromMs, toMs: nowMs }, HEAD_START_MS);
  const started = append(liveEntries(headStart.lines));
  const feeding = started.then(feedPresent);
  const history = started.then(feedPast);
  return {
    history,
    async stop() {
      stopping.abort();
      await Promise.all([feeding, history]);
    },
  };
}
