import type { AirspaceView } from '../../model/airspace.js';

const BITS = 12;

/** A number that is close for views that are, by a Z-order curve through their corners. */
export function placeRank({ filter, nearestTo }: AirspaceView): number {
  const box = filter.area?.bounds[0];
  const row = (((box?.south ?? nearestTo?.latitude ?? 0) + 90) / 360) * 2 ** BITS;
  const column = (((box?.west ?? nearestTo?.longitude ?? 0) + 180) / 360) * 2 ** BITS;
  let rank = 0;
  for (let bit = BITS; bit >= 0; bit--) rank = (rank << 2) | (((row >> bit) & 1) << 1) | ((column >> bit) & 1);
  return rank;
}
