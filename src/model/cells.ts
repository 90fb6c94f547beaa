import {
  cellToBoundary,
  cellToChildren,
  cellToLatLng,
  getHexagonEdgeLengthAvg,
  getRes0Cells,
  getResolution,
  latLngToCell,
} from 'h3-js';
import { type Area, type Box, circleArea } from './area.js';
import type { Point } from './geometry.js';

/** Cells differ in size, and their descendants stick out of them. Together that stays below two average edges. */
const REACH_IN_EDGES = 2;

export function cellCenter(h3: string): Point {
  const [latitude, longitude] = cellToLatLng(h3);
  return { latitude, longitude };
}

export function cellCorners(h3: string): Point[] {
  return cellToBoundary(h3).map(([latitude, longitude]) => ({ latitude, longitude }));
}

/** Whether the area holds the cell's centre or a corner, or the cell the area's middle. */
export function isCellInArea(h3: string, area: Area): boolean {
  const holdsMiddle = (box: Box): boolean =>
    latLngToCell((box.south + box.north) / 2, (box.west + box.east) / 2, getResolution(h3)) === h3;
  return (
    area.contains(cellCenter(h3)) ||
    cellCorners(h3).some((corner) => area.contains(corner)) ||
    area.bounds.some(holdsMiddle)
  );
}

/** The cells of a resolution that may reach into the area, themselves or by a descendant. */
export function cellsNear(area: Area, resolution: number): string[] {
  const candidates =
    resolution === 0
      ? getRes0Cells()
      : cellsNear(area, resolution - 1).flatMap((parent) => cellToChildren(parent, resolution));
  const reachKm = REACH_IN_EDGES * getHexagonEdgeLengthAvg(resolution, 'km');
  return candidates.filter((h3) =>
    circleArea(cellCenter(h3), reachKm).bounds.some((box) => area.bounds.some((other) => overlap(box, other))),
  );
}

function overlap(a: Box, b: Box): boolean {
  return a.south <= b.north && b.south <= a.north && a.west <= b.east && b.west <= a.east;
}
