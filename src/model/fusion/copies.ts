import { distanceKm } from '../geometry.js';
import { floorTo, MINUTE_MS, SECOND_MS } from '../period.js';
import type { FixLog } from './fix-log.js';
import { type Fix, SAME_BROADCAST_MS } from './fix.js';

/** Relays and wrong clocks bring a position again this much later. */
export const COPY_MEMORY_MS = MINUTE_MS;
/** Often enough that a parked aircraft has no gaps. Steps are UTC's, so that they do not depend on where a read starts. */
export const STATIONARY_STEP_MS = 10 * SECOND_MS;
/** A parked aircraft's GPS wanders by less. */
const STATIONARY_KM = 0.05;

/** Whether `fix` only repeats one of the fixes before it. */
export function isCopy(fix: Fix, earlier: FixLog): boolean {
  let wasHere = false;
  for (let index = earlier.length; (index = earlier.visitBefore(index, fix, fix.timeMs - COPY_MEMORY_MS)) >= 0;) {
    const other = earlier.at(index);
    if (other.timeMs >= floorTo(fix.timeMs, STATIONARY_STEP_MS)) return true;
    const isNewBroadcast = other.receiverId === fix.receiverId && fix.timeMs - other.timeMs > SAME_BROADCAST_MS;
    if (isNewBroadcast) return distanceKm(earlier.last()!, fix) > STATIONARY_KM;
    wasHere = true;
  }
  return wasHere;
}
