import { inRealTime } from '../../../ingest/simulator/in-real-time.js';
import { Simulation } from '../../../ingest/simulator/simulation.js';
import { digest } from '../../../ingest/digest.js';
import type { Point } from '../../model/geometry.js';
import { pastPeriod } from '../past-period.js';
import type { TimeRangeText } from '../setting.js';
import { untilStopped } from '../until-stopped.js';
import { openOutlet, type OutletSettings } from './open-outlet.js';

export interface SimulateSettings extends OutletSettings {
  seed: number;
  aircraft: number;
  receivers: number;
  center: Point;
  radius: number;
  rate: number;
  during?: TimeRangeText;
}

/** About as often as decoders flush their output. */
const LIVE_STEP_MS = 250;

export async function runSimulation(settings: SimulateSettings): Promise<void> {
  const { seed, aircraft, receivers, center, radius, rate, during } = settings;
  const period = during ? pastPeriod(during, Date.now()) : { fromMs: Date.now(), toMs: Infinity };
  const options = { seed, startMs: period.fromMs, aircraftCount: aircraft, receivers, center, radiusKm: radius, rate };
  const simulation = new Simulation(options);

  const stopping = new AbortController();
  // A range is simply interrupted, so that its exit status says that it is incomplete.
  if (!during) void untilStopped().then(() => stopping.abort());
  const source = during ? digest(JSON.stringify(options)) : null;
  const outlet = await openOutlet(settings, simulation.receivers, source, () => stopping.abort());
  const batches = during
    ? simulation.batches(period)
    : inRealTime(simulation.batches(period, LIVE_STEP_MS), Date.now, stopping.signal);
  try {
    for await (const { lines } of batches) {
      if (stopping.signal.aborted) break;
      await outlet.write(lines);
    }
  } finally {
    await outlet.close();
  }
}
