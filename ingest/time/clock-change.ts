import { HOUR_MS, SECOND_MS } from '../../src/model/period.js';

/** A line that nothing held up is recorded within this. A held one is that near to a quarter hour once in 150 times. */
const PROMPT_MS = 3 * SECOND_MS;
const SUNDAY = 0;

/** Whether a line was recorded at once, if it is in this zone. */
export function isOnTheDot(wallMs: number, recordedAtMs: number, offsetMs: number): boolean {
  return Math.abs(recordedAtMs - (wallMs - offsetMs)) <= PROMPT_MS;
}

/** Whether a step between two zones has the size, and is on the weekday, of the end of summer time. */
export function mayEndSummerTime(wallMs: number, beforeMs: number, afterMs: number): boolean {
  return beforeMs - afterMs === HOUR_MS && new Date(wallMs).getUTCDay() === SUNDAY;
}
