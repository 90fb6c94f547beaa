import { SECOND_MS } from '../src/model/period.js';

const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 15 * SECOND_MS;

/** How long to wait after so many failures in a row. The jitter keeps a fleet of receivers from returning as one. */
export function backoffMs(failureCount: number): number {
  return Math.min(FIRST_WAIT_MS * 2 ** (failureCount - 1), LONGEST_WAIT_MS) * (0.5 + Math.random() / 2);
}
