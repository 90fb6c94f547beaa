import type { Point } from '../../geometry.js';
import type { Intake } from '../intake.js';
import type { Stay } from '../stay.js';

/** What is known of one receiver over a period. */
export interface Evidence {
  id: string;
  intake: Intake;
  /** For each ten minutes and declared location, oldest first. */
  stays: readonly Stay[];
  /** Where its confirmed positions lie, to within about 70 km. */
  heard: readonly HeardPlace[];
  /** For each ten minutes of live lines, oldest first: the least time from a line's stamp to the log's. */
  leastDelaysMs: readonly number[];
  /** How the clocks compare of the receivers that heard a sample of its aircraft. */
  clockOffsets: ClockOffsets;
}

export interface HeardPlace extends Point {
  positionCount: number;
}

/** From a receiver to each peer to how much later than that peer it stamps the same broadcasts, in milliseconds. */
export type ClockOffsets = ReadonlyMap<string, ReadonlyMap<string, number>>;

/** Says what is wrong and what to do about it, or null. */
export type Rule = (evidence: Evidence) => string | null;
