import { floorTo, MINUTE_MS, type Period } from '../../src/model/period.js';
import { lineKind } from '../sbs/line-kind.js';
import { SbsLine } from '../sbs/sbs-line.js';
import { wallTime } from '../time/wall-time.js';

/** Gives each line of a recording its instant. It is asked once for each, in order. */
export type RecordingClock = (line: Buffer) => number;

/** Clocks change on a quarter hour. */
const CHANGE_STEP_MS = 15 * MINUTE_MS;
/** Stamps run backwards by this much without the clock having changed. */
export const JITTER_MS = MINUTE_MS;

/** Reads stamps in a zone. A line with none that can be used takes the time of the line before it. */
export function zonedClock(zone: string, firstTimeMs: number, nowMs: number): RecordingClock {
  let lastMs = firstTimeMs;
  const offsetsOf = offsetsIn(zone);
  return (bytes) => {
    const wallMs = wallMsOf(bytes, nowMs);
    if (wallMs === null) return lastMs;
    // In the hour that autumn repeats, the first reading holds until it would make time run backwards.
    const [first, second] = offsetsOf(wallMs);
    lastMs = wallMs - (wallMs - first >= lastMs - JITTER_MS ? first : second);
    return lastMs;
  };
}

export function spreadClock({ fromMs, toMs }: Period, lineCount: number): RecordingClock {
  let index = 0;
  return () => fromMs + Math.floor(((toMs - fromMs) * index++) / lineCount);
}

/** Null if the line has no stamp that can be used. */
export function wallMsOf(bytes: Buffer | string, nowMs: number): number | null {
  const line = new SbsLine(bytes.toString());
  const kind = lineKind(line);
  return kind === 'transmission' || kind === 'notice' ? wallTime(line, nowMs).wallMs : null;
}

/** A stamp's two offsets, which differ only in the hour that autumn repeats. The last are kept: a zone is slow to ask. */
export function offsetsIn(zone: string): (wallMs: number) => readonly [firstMs: number, secondMs: number] {
  let lastStepMs = NaN;
  let offsetsMs: [number, number] = [0, 0];
  return (wallMs) => {
    const stepMs = floorTo(wallMs, CHANGE_STEP_MS);
    if (stepMs !== lastStepMs) [lastStepMs, offsetsMs] = [stepMs, offsetsAt(zone, stepMs)];
    return offsetsMs;
  };
}

/** In spring's gap, both are the offset from before it. */
function offsetsAt(zone: string, wallMs: number): [number, number] {
  const shown = Temporal.Instant.fromEpochMilliseconds(wallMs).toZonedDateTimeISO('UTC').toPlainDateTime();
  const offsetMs = (disambiguation: 'compatible' | 'later'): number =>
    wallMs - shown.toZonedDateTime(zone, { disambiguation }).epochMilliseconds;
  return [offsetMs('compatible'), offsetMs('later')];
}
