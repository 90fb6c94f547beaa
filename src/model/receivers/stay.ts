import type { Point } from '../geometry.js';

/** The first and last message that a receiver sent under one declared location. */
export interface Stay {
  location: Point | null;
  firstMs: number;
  lastMs: number;
}

/** The one that ends last. Ties break by place, so that the order of the list cannot matter. */
export function latestStay(stays: readonly Stay[]): Stay | null {
  const compare = (a: Stay, b: Stay): number =>
    a.lastMs - b.lastMs ||
    (a.location?.latitude ?? -91) - (b.location?.latitude ?? -91) ||
    (a.location?.longitude ?? 0) - (b.location?.longitude ?? 0);
  return stays.length > 0 ? stays.reduce((latest, stay) => (compare(stay, latest) > 0 ? stay : latest)) : null;
}
