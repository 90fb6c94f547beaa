import { pause } from '../../src/log/pause.js';
import type { Clock } from '../../src/model/period.js';
import type { SimulatedBatch } from './simulation.js';

/** Holds each batch back until its period has passed. Ends quietly when `signal` aborts. */
export async function* inRealTime(
  batches: Iterable<SimulatedBatch>,
  clock: Clock,
  signal: AbortSignal,
): AsyncGenerator<SimulatedBatch> {
  for (const batch of batches) {
    // Never 0: a simulation that has fallen behind must still let signals and sockets be served.
    await pause(Math.max(1, batch.toMs - clock()), signal);
    if (signal.aborted) return;
    yield batch;
  }
}
