import { type Point, wrapLongitude } from './geometry.js';
import { unwrapRing } from './unwrap-ring.js';

type Coordinates = [longitude: number, latitude: number];

/** The map's edge, anticlockwise from its south-east corner, with how far along each corner is in degrees. */
const MAP_CORNERS: readonly [alongDeg: number, Coordinates][] = [
  [180, [180, 90]],
  [540, [-180, 90]],
  [720, [-180, -90]],
  [1080, [180, -90]],
];
const MAP_EDGE_DEG = 1080;

/** A MultiLineString's coordinates: the line through `points`, cut where it crosses the antimeridian (RFC 7946, 3.1.9). */
export function splitLine(points: readonly Point[]): Coordinates[][] {
  const lines: Coordinates[][] = [];
  let line: Coordinates[] = [];
  for (const point of points) {
    const longitude = wrapLongitude(point.longitude);
    const previous = line.at(-1);
    if (previous && Math.abs(longitude - previous[0]) > 180) {
      const edge = Math.sign(previous[0]) * 180;
      const share = (edge - previous[0]) / (longitude + 2 * edge - previous[0]) || 0;
      const latitude = previous[1] + share * (point.latitude - previous[1]);
      lines.push([...line, [edge, latitude]]);
      line = [[-edge, latitude]];
    }
    line.push([longitude, point.latitude]);
  }
  return line.length > 0 ? [...lines, line] : lines;
}

/** A MultiPolygon's coordinates: the ring through `corners`, closed, anticlockwise and cut at the antimeridian. It may hold a pole. */
export function splitPolygon(corners: readonly Point[]): Coordinates[][][] {
  const ordered = isAnticlockwise(corners) ? corners : corners.toReversed();
  const lines = splitLine([...ordered, ordered[0]]);
  if (lines.length === 1) return [lines];

  const open = new Set([[...lines[lines.length - 1], ...lines[0].slice(1)], ...lines.slice(1, -1)]);
  const polygons: Coordinates[][][] = [];
  for (const first of open) {
    const ring: Coordinates[] = [];
    let line = first;
    do {
      const exit = line[line.length - 1];
      const next = [...open].reduce((a, b) => (edgeDeg(exit, b[0]) < edgeDeg(exit, a[0]) ? b : a));
      ring.push(...line, ...cornersBetween(exit, next[0]));
      open.delete(next);
      line = next;
    } while (line !== first);
    polygons.push([[...ring, ring[0]]]);
  }
  return polygons;
}

function isAnticlockwise(corners: readonly Point[]): boolean {
  const { points, pole } = unwrapRing(corners);
  if (pole !== null) return (points[corners.length].longitude - points[0].longitude) * pole > 0;
  let twiceArea = 0;
  for (let index = 1; index < points.length; index++) {
    const [a, b] = [points[index - 1], points[index]];
    twiceArea += (a.longitude - b.longitude) * (a.latitude + b.latitude);
  }
  return twiceArea >= 0;
}

function alongEdgeDeg([longitude, latitude]: Coordinates): number {
  return longitude > 0 ? latitude + 90 : 630 - latitude;
}

function edgeDeg(from: Coordinates, to: Coordinates): number {
  return (alongEdgeDeg(to) - alongEdgeDeg(from) + MAP_EDGE_DEG) % MAP_EDGE_DEG;
}

function cornersBetween(from: Coordinates, to: Coordinates): Coordinates[] {
  const startDeg = alongEdgeDeg(from);
  const endDeg = startDeg + edgeDeg(from, to);
  return MAP_CORNERS.filter(([alongDeg]) => alongDeg > startDeg && alongDeg < endDeg).map(([, corner]) => corner);
}
