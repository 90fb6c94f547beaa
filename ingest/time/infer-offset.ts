import { ceilTo, MINUTE_MS } from '../../src/model/period.js';
import { EASTMOST_OFFSET_MS, WESTMOST_OFFSET_MS } from './zone-offset.js';

const ZONE_STEP_MS = 15 * MINUTE_MS;
/** A decoder's stamps can run a little ahead of its host's clock. The rest of the step is left for being late. */
const EARLIEST_RECORD_MS = MINUTE_MS;

/**
 * The zone of a live line: the offset that makes its record between 1 minute early and 14 minutes late. Null if no
 * zone on Earth does, as for an old recording.
 */
export function inferOffsetMs(wallMs: number, recordedAtMs: number): number | null {
  const offsetMs = ceilTo(wallMs - recordedAtMs - EARLIEST_RECORD_MS, ZONE_STEP_MS) + 0;
  return offsetMs >= WESTMOST_OFFSET_MS && offsetMs <= EASTMOST_OFFSET_MS ? offsetMs : null;
}
