import { HOUR_MS, MINUTE_MS, SECOND_MS } from '../../src/model/period.js';
import { isOnTheDot, mayEndSummerTime } from '../time/clock-change.js';

/** The receiver's last live line, and how many more lines may have sat in a buffer. */
export type ReceiverZoneState = [wallMs: number, recordedAtMs: number, offsetMs: number | null, heldCount: number];

/** awk has two buffers, so a line that is 14 minutes late has waited this long in one, while no record came. */
const PAUSE_MS = 7 * MINUTE_MS;
/** More than those two buffers of 4 KiB hold. It also bounds the harm of taking a changed clock for a held line. */
const BUFFERED_LINES = 128;
/** After more than a quiet night, the receiver is more likely to have been switched off and set up anew. */
const LONGEST_HOLD_MS = 12 * HOUR_MS;
/** Lines come in the order of their stamps, but for jitter. */
const JITTER_MS = MINUTE_MS;
/** The records of one buffer are stamped within this of each other. */
const CLUMP_MS = SECOND_MS;

/**
 * The zone that a receiver's lines have had, whatever their aircraft. It dates an aircraft's first lines when they were
 * held in a buffer for so long that their own records suggest a zone too far west.
 */
export class ReceiverZone {
  constructor(readonly state: ReceiverZoneState = [0, 0, null, 0]) {}

  /** The zone of a live line, given the one that its record and its stream suggest. */
  settle(wallMs: number, recordedAtMs: number, suggestedMs: number | null): number | null {
    const { state } = this;
    const [lastWallMs, lastRecordedAtMs, knownMs] = state;
    const silenceMs = recordedAtMs - lastRecordedAtMs;
    const heldCount = silenceMs >= PAUSE_MS ? BUFFERED_LINES : state[3];
    const wasHeld =
      heldCount > 0 &&
      knownMs !== null &&
      (suggestedMs === null || suggestedMs < knownMs) &&
      isWithin(wallMs - lastWallMs, -JITTER_MS, LONGEST_HOLD_MS) &&
      isWithin(recordedAtMs - (wallMs - knownMs), 0, LONGEST_HOLD_MS) &&
      !(silenceMs > CLUMP_MS && suggestedMs !== null && clockWentBack(wallMs, recordedAtMs, knownMs, suggestedMs));
    state[0] = wallMs;
    state[1] = recordedAtMs;
    state[2] = wasHeld ? knownMs : suggestedMs;
    state[3] = Math.max(heldCount - 1, 0);
    return state[2];
  }
}

/** The first line after a silence is on the dot in its new zone, or is an hour off on the day that summer time ends. */
function clockWentBack(wallMs: number, recordedAtMs: number, knownMs: number, suggestedMs: number): boolean {
  return isOnTheDot(wallMs, recordedAtMs, suggestedMs) || mayEndSummerTime(wallMs, knownMs, suggestedMs);
}

function isWithin(value: number, least: number, most: number): boolean {
  return value >= least && value <= most;
}
