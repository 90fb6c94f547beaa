import { fits } from '../fits.js';
import { MINUTE_MS, SECOND_MS } from '../period.js';
import type { Fix } from './fix.js';

/** A bad decode gives a few wrong positions in a row at most. */
const NEIGHBOURS_EACH_SIDE = 4;
export const NEIGHBOUR_MS = 30 * SECOND_MS;

/** Aircraft send two positions a second, so stamps closer than this were put on a clump of buffered lines. */
const CLUMP_MS = 100;
/** How much flying a quiet receiver's buffer can hold. */
const CLUMP_SPAN_MS = 10 * MINUTE_MS;

/** The fixes, given in time order, that most of their neighbours from the same receiver do not fit. */
export function findGhosts<Heard extends Fix>(fixes: readonly Heard[]): Set<Heard> {
  const ghosts = new Set<Heard>();
  for (const stream of Map.groupBy(fixes, (fix) => fix.receiverId).values()) {
    for (let index = 0; index < stream.length; index++) if (isGhost(stream, index)) ghosts.add(stream[index]);
  }
  return ghosts;
}

/** Whether one aircraft can have been at both, allowing for lines that were stamped in a clump. */
export function canFollow(a: Fix, b: Fix): boolean {
  if (fits(a, b)) return true;
  const isClump = a.receiverId === b.receiverId && Math.abs(a.timeMs - b.timeMs) < CLUMP_MS;
  return isClump && fits(a, { latitude: b.latitude, longitude: b.longitude, timeMs: a.timeMs + CLUMP_SPAN_MS });
}

function isGhost(stream: readonly Fix[], index: number): boolean {
  const fix = stream[index];
  const last = Math.min(stream.length - 1, index + NEIGHBOURS_EACH_SIDE);
  let lead = 1;
  for (let other = Math.max(0, index - NEIGHBOURS_EACH_SIDE); other <= last && lead <= last - other + 1; other++) {
    if (other === index || Math.abs(stream[other].timeMs - fix.timeMs) > NEIGHBOUR_MS) continue;
    lead += canFollow(fix, stream[other]) ? 1 : -1;
  }
  return lead <= 0;
}
