import { floorTo, type Period, SECOND_MS } from '../../model/period.js';
import { ALL_TIME, column, floorTime, oneOf, within } from '../fragments.js';
import { and, type Sql } from '../sql.js';
import { keyColumn, keyOf } from './conditions.js';

/** A period of one aircraft. */
export interface Window {
  address: string;
  period: Period;
}

/** Fusion's windows start and end on half minutes. */
const FINEST_STEP_MS = 30 * SECOND_MS;
/** Druid takes longer to plan a longer list than to read the rows that coarser steps let through. */
const MAX_STEPS = 10_000;

/** True of every message in the windows, and of few others. */
export function isInWindows(windows: readonly Window[]): Sql {
  const addresses = [...new Set(windows.map(({ address }) => address))];
  return and(oneOf(column('address'), addresses), isInPeriods(windows, addresses.length));
}

/** Among the messages of `aircraftCount` aircraft, true of all that are in the windows, and of few others. */
export function isInPeriods(windows: readonly Window[], aircraftCount: number): Sql {
  const merged = mergeWindows(windows);
  const hull = hullOf(merged);
  const coveredMs = merged.reduce((sumMs, { period }) => sumMs + period.toMs - period.fromMs, 0);
  const isSparse = 2 * coveredMs < aircraftCount * (hull.toMs - hull.fromMs);
  return and(within(hull), isSparse && isInSteps(merged, coveredMs));
}

/** The least period that covers the windows, as far as it can hold messages. */
export function hullOf(windows: readonly Window[]): Period {
  const fromMs = windows.reduce((leastMs, { period }) => Math.min(leastMs, period.fromMs), ALL_TIME.toMs);
  const toMs = windows.reduce((mostMs, { period }) => Math.max(mostMs, period.toMs), ALL_TIME.fromMs);
  return { fromMs: Math.max(fromMs, ALL_TIME.fromMs), toMs: Math.min(toMs, ALL_TIME.toMs) };
}

function mergeWindows(windows: readonly Window[]): Window[] {
  const merged: Window[] = [];
  for (const [address, own] of Map.groupBy(windows, (window) => window.address)) {
    let run: Period | undefined;
    for (const { period } of own.sort((a, b) => a.period.fromMs - b.period.fromMs)) {
      if (run && period.fromMs <= run.toMs) {
        run.toMs = Math.max(run.toMs, period.toMs);
      } else {
        run = { ...period };
        merged.push({ address, period: run });
      }
    }
  }
  return merged;
}

function isInSteps(windows: readonly Window[], coveredMs: number): Sql {
  const stepMs = FINEST_STEP_MS * Math.ceil(coveredMs / FINEST_STEP_MS / MAX_STEPS);
  const keys = new Set<string>();
  for (const { address, period } of windows) {
    for (let timeMs = floorTo(period.fromMs, stepMs); timeMs < period.toMs; timeMs += stepMs) {
      keys.add(keyOf(address, timeMs));
    }
  }
  return oneOf(keyColumn(floorTime(stepMs)), [...keys]);
}
