import { DAY_MS, MINUTE_MS } from '../../src/model/period.js';
import { MIN_TIME_MS } from '../../src/model/time-bounds.js';
import { readStamp } from '../sbs/read-stamp.js';
import { FIELD, type SbsLine } from '../sbs/sbs-line.js';

/** What the receiver's clock showed, in whatever zone it keeps. */
export interface WallTime {
  /** Null if the line has no stamp that can be used. */
  wallMs: number | null;
  /** What is wrong with the stamps, even if one of them serves. */
  fault: string | null;
}

/** A decoder logs a message within seconds. Past this, it has derived the generated time from a broken counter. */
const LONGEST_LOGGING_MS = 5 * MINUTE_MS;

/** Each stray date would open a Druid segment, and one far ahead stops compaction. */
export function isPlausible(timeMs: number, recordedAtMs: number): boolean {
  return timeMs >= MIN_TIME_MS && timeMs <= recordedAtMs + DAY_MS;
}

export function wallTime(line: SbsLine, recordedAtMs: number): WallTime {
  const generatedMs = readStamp(line, FIELD.generated);
  const loggedMs = readStamp(line, FIELD.logged);
  const logged = loggedMs !== null && isPlausible(loggedMs, recordedAtMs) ? loggedMs : null;
  if (generatedMs === null && logged === loggedMs) return { wallMs: logged, fault: null };
  if (generatedMs === null || !isPlausible(generatedMs, recordedAtMs)) {
    return { wallMs: logged, fault: 'A stamp is impossible, before 2000, or over a day after the line was recorded.' };
  }
  if (logged !== null && Math.abs(generatedMs - logged) > LONGEST_LOGGING_MS) {
    return { wallMs: logged, fault: 'The generated time is far from the logged time, which was used.' };
  }
  return { wallMs: generatedMs, fault: null };
}
