import { compareMessages } from '../message.js';
import type { Reading } from '../report.js';

/** A reading with the time that fusion uses for it, which in live fusion can be its arrival time. */
export interface TimedReading {
  reading: Reading;
  timeMs: number;
}

/** The end of one receiver's sequence of readings of one field. */
interface Run {
  /** The time of its newest reading that declares no emergency. */
  normalMs: number;
  /** Its newest reading that declares one, and the time of the newest such reading in an earlier millisecond. */
  newest: TimedReading | null;
  previousMs: number;
}

/**
 * Confirms the emergencies that one field of one aircraft declares, in any order of arrival. One bit error turns
 * squawk 5500 into 7500, so an emergency counts only when one receiver has reported it twice in a row. Two receivers do
 * not confirm each other, since one may relay the other's line.
 */
export class EmergencyRuns {
  readonly #runsByReceiver = new Map<string, Run>();
  /** The runs that have a `newest`. For nearly all aircraft there is none. */
  readonly #emergencyRuns: Run[] = [];

  /** Past `maxReceiverCount`, the receiver that was added first is evicted. */
  constructor(
    private readonly expiryMs: number,
    private readonly maxReceiverCount: number,
  ) {}

  add(reading: Reading, timeMs: number): void {
    const run = this.#runsByReceiver.get(reading.receiverId) ?? this.#createRun(reading.receiverId);
    if (!reading.emergency) {
      run.normalMs = Math.max(run.normalMs, timeMs);
      return;
    }
    const added = { reading, timeMs };
    if (!run.newest) this.#emergencyRuns.push(run);
    else if (timeMs !== run.newest.timeMs) {
      run.previousMs = Math.max(run.previousMs, Math.min(timeMs, run.newest.timeMs));
    }
    run.newest = pickNewer(run.newest, added);
  }

  /** The newest emergency whose confirmation has not expired at `timeMs`. */
  findConfirmed(timeMs: number): TimedReading | null {
    let found: TimedReading | null = null;
    for (const { normalMs, newest, previousMs } of this.#emergencyRuns) {
      if (previousMs > normalMs && timeMs - previousMs < this.expiryMs) found = pickNewer(found, newest!);
    }
    return found;
  }

  /** The newest emergency that has not expired at `timeMs`, confirmed or not. */
  findNewest(timeMs: number): TimedReading | null {
    let found: TimedReading | null = null;
    for (const { newest } of this.#emergencyRuns) {
      if (timeMs - newest!.timeMs < this.expiryMs) found = pickNewer(found, newest!);
    }
    return found;
  }

  /** The first instant after `timeMs` at which an emergency or its confirmation expires. */
  getNextExpiryMs(timeMs: number): number {
    let nextMs = Infinity;
    for (const { newest, previousMs } of this.#emergencyRuns) {
      for (const endMs of [previousMs + this.expiryMs, newest!.timeMs + this.expiryMs]) {
        if (endMs > timeMs) nextMs = Math.min(nextMs, endMs);
      }
    }
    return nextMs;
  }

  #createRun(receiverId: string): Run {
    if (this.#runsByReceiver.size >= this.maxReceiverCount) {
      const [[evictedId, evicted]] = this.#runsByReceiver;
      this.#runsByReceiver.delete(evictedId);
      if (evicted.newest) this.#emergencyRuns.splice(this.#emergencyRuns.indexOf(evicted), 1);
    }
    const run = { normalMs: -Infinity, newest: null, previousMs: -Infinity };
    this.#runsByReceiver.set(receiverId, run);
    return run;
  }
}

export function pickNewer(a: TimedReading | null, b: TimedReading): TimedReading {
  return a && (a.timeMs - b.timeMs || compareMessages(a.reading, b.reading)) > 0 ? a : b;
}
