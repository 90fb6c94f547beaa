import { MINUTE_MS, SECOND_MS } from '../period.js';
import type { Summary } from './summary.js';

/** A stretch in which an aircraft sent one callsign. */
export interface CallsignRun {
  callsign: string;
  firstMs: number;
  lastMs: number;
  messageCount: number;
  /** Without what lies between its buckets, so that two strays ten minutes apart have lasted no time. */
  heardForMs: number;
}

/** A bit error gives a line or two. A transponder that wakes with its last leg's callsign sends it for some seconds. */
export const LASTING_MS = MINUTE_MS;
const LASTING_MESSAGE_COUNT = 5;
/** Callsigns come every 5 to 10 s, and some are lost. */
const COVER_SLACK_MS = 30 * SECOND_MS;

/** `summaries` are in order of their first message. */
export function callsignRuns(summaries: readonly Summary[]): CallsignRun[] {
  const named = summaries.filter((summary) => summary.callsign !== null);
  const runs: CallsignRun[] = [];
  for (const bucket of Map.groupBy(named, (summary) => summary.bucketMs).values()) {
    const parts = [...Map.groupBy(bucket, (summary) => summary.callsign!)].map(([callsign, same]) =>
      runOf(callsign, same),
    );
    for (const part of parts) {
      if (parts.some((other) => drowns(other, part))) continue;
      const current = runs.at(-1);
      if (current?.callsign === part.callsign) {
        current.lastMs = part.lastMs;
        current.messageCount += part.messageCount;
        current.heardForMs += part.heardForMs;
      } else runs.push(part);
    }
  }
  return runs;
}

export function isLasting(run: CallsignRun): boolean {
  return run.heardForMs >= LASTING_MS && run.messageCount >= LASTING_MESSAGE_COUNT;
}

/** The last that lasted, or failing that the one heard most. */
export function mainCallsign(runs: readonly CallsignRun[]): string | null {
  const main = runs.findLast(isLasting) ?? runs.toSorted((a, b) => a.messageCount - b.messageCount).at(-1);
  return main?.callsign ?? null;
}

function runOf(callsign: string, summaries: readonly Summary[]): CallsignRun {
  const { firstMs } = summaries[0];
  const lastMs = Math.max(...summaries.map((summary) => summary.lastMs));
  const messageCount = summaries.reduce((sum, summary) => sum + summary.messageCount, 0);
  return { callsign, firstMs, lastMs, messageCount, heardForMs: lastMs - firstMs };
}

/** Whether `loud` went on, and more often, for all the time that `faint` was heard. */
function drowns(loud: CallsignRun, faint: CallsignRun): boolean {
  const during = faint.firstMs < loud.lastMs && faint.lastMs > loud.firstMs;
  const covered = faint.firstMs >= loud.firstMs - COVER_SLACK_MS && faint.lastMs <= loud.lastMs + COVER_SLACK_MS;
  return during && covered && loud.messageCount > faint.messageCount;
}
