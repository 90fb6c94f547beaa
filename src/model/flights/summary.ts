/**
 * What all receivers heard of one aircraft in one bucket of time, with one callsign and one ground flag. Only its ends
 * are known, so the summaries of a bucket overlap, and flights are told from those ends alone.
 */
export interface Summary {
  address: string;
  bucketMs: number;
  callsign: string | null;
  onGround: boolean | null;
  messageCount: number;
  positionCount: number;
  firstMs: number;
  lastMs: number;
  maxAltitudeFt: number | null;
  /** The first and the last confirmed position; empty where there is none. */
  positions: readonly { timeMs: number; latitude: number; longitude: number }[];
  /** The first and the last altitude; empty where there is none. */
  altitudes: readonly Altitude[];
}

export interface Altitude {
  timeMs: number;
  altitudeFt: number;
}

export function lastHeardMs(summaries: readonly Summary[]): number {
  return summaries.reduce((latest, summary) => Math.max(latest, summary.lastMs), -Infinity);
}
