import type { Check } from '../check.js';

/** What a receiver sent, of every status. */
export interface Intake {
  messageCount: number;
  rejectedCount: number;
  /** The checks that any message failed, the most frequent first. */
  failedChecks: { check: Check; count: number }[];
}
