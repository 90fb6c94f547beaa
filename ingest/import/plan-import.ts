import { ContrailError } from '../../src/model/contrail-error.js';
import type { Period } from '../../src/model/period.js';
import { firstInstantMs } from './first-instant.js';
import { type RecordingClock, spreadClock, zonedClock } from './recording-clock.js';
import type { Recording } from './recording.js';
import { type Survey, survey } from './survey.js';

export interface Dating {
  timezone?: string;
  during?: Period;
}

export interface ImportPlan extends Pick<Survey, 'headingCount' | 'startsMidLine' | 'source'> {
  recording: Recording;
  firstTimeMs: number;
  /** The period over which lines without timestamps are spread. Null if the recording has timestamps. */
  during: Period | null;
  clock(lineCount: number): RecordingClock;
}

/** How to read a recording, or why it cannot be. Null if it is empty. */
export async function planImport(
  recording: Recording,
  { timezone, during }: Dating,
  nowMs: number,
): Promise<ImportPlan | null> {
  const surveyed = await survey(recording, nowMs);
  if (!surveyed) return null;
  const { firstWallMs, ...rest } = surveyed;
  const refusal = (reason: string) => new ContrailError('BAD_USER_INPUT', `${recording.name} ${reason}`);

  if (firstWallMs === null) {
    if (!during)
      throw refusal('has no stamps. Say when it was recorded with --during FROM/TO, and its lines are spread evenly.');
    return {
      ...rest,
      recording,
      firstTimeMs: during.fromMs,
      during,
      clock: (count) => spreadClock(during, count),
    };
  }
  if (during) throw refusal('has stamps of its own, so it takes --timezone and not --during.');
  if (!timezone) {
    throw refusal(
      'needs --timezone, because SBS stamps carry no zone. readsb and mlat-client write UTC; dump1090 writes its ' +
        "host's local time, such as Europe/Dublin or +05:30.",
    );
  }
  const firstTimeMs = await firstInstantMs(recording, timezone, firstWallMs, nowMs);
  return { ...rest, recording, firstTimeMs, during: null, clock: () => zonedClock(timezone, firstTimeMs, nowMs) };
}
