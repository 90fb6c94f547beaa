import { distanceKm, EARTH_RADIUS_KM, type Point, RADIANS_PER_DEGREE, wrapLongitude } from './geometry.js';
import { unwrapRing } from './unwrap-ring.js';

export interface Box {
  south: number;
  west: number;
  north: number;
  east: number;
}

/** What defines an area, as plain data. */
export type AreaShape = { box: Box } | { center: Point; radiusKm: number } | { corners: readonly Point[] };

/** A part of the globe. */
export interface Area {
  readonly shape: AreaShape;
  /** One or two boxes that cover it, each with `west <= east`, both from -180 to 180. */
  readonly bounds: readonly Box[];
  /** Whether it fills its bounds. */
  readonly isBox?: true;
  contains(point: Point): boolean;
}

/** Keeps rounding from putting a point of a circle's rim outside its bounds. */
const RIM_SLACK_DEG = 1e-9;

export function createArea(shape: AreaShape): Area {
  if ('box' in shape) return boxArea(shape.box);
  return 'corners' in shape ? polygonArea(shape.corners) : circleArea(shape.center, shape.radiusKm);
}

/** Edges included. `west` above `east` crosses the antimeridian, and longitudes past 180 are wrapped. */
export function boxArea(box: Box): Area {
  const bounds = cutAtAntimeridian(box);
  return { shape: { box }, bounds, isBox: true, contains: (point) => isInBounds(point, bounds) };
}

export function circleArea(center: Point, radiusKm: number): Area {
  const arc = radiusKm / EARTH_RADIUS_KM;
  const south = center.latitude - arc / RADIANS_PER_DEGREE - RIM_SLACK_DEG;
  const north = center.latitude + arc / RADIANS_PER_DEGREE + RIM_SLACK_DEG;
  const holdsPole = south <= -90 || north >= 90;
  const reachDeg = holdsPole
    ? 360
    : Math.asin(Math.sin(arc) / Math.cos(center.latitude * RADIANS_PER_DEGREE)) / RADIANS_PER_DEGREE + RIM_SLACK_DEG;
  const bounds = cutAtAntimeridian({
    south: Math.max(-90, south),
    west: center.longitude - reachDeg,
    north: Math.min(90, north),
    east: center.longitude + reachDeg,
  });
  return {
    shape: { center, radiusKm },
    bounds,
    contains: (point) => isInBounds(point, bounds) && distanceKm(center, point) <= radiusKm,
  };
}

/** Edges are straight in latitude and longitude, as in GeoJSON. A ring that goes round the globe holds its nearer pole. */
export function polygonArea(corners: readonly Point[]): Area {
  const { points: ring, pole } = unwrapRing(corners);
  if (pole !== null) {
    const end = ring[ring.length - 1];
    ring.push({ latitude: pole, longitude: end.longitude }, { latitude: pole, longitude: ring[0].longitude }, ring[0]);
  }
  const latitudes = ring.map((point) => point.latitude);
  const longitudes = ring.map((point) => point.longitude);
  const west = Math.min(...longitudes);
  const east = Math.max(...longitudes);
  const bounds = cutAtAntimeridian({ south: Math.min(...latitudes), west, north: Math.max(...latitudes), east });
  return {
    shape: { corners },
    bounds,
    contains(point) {
      if (!isInBounds(point, bounds)) return false;
      const first = point.longitude + 360 * Math.ceil((west - point.longitude) / 360);
      return (
        isInRing(point.latitude, first, ring) || (first + 360 <= east && isInRing(point.latitude, first + 360, ring))
      );
    },
  };
}

function cutAtAntimeridian(box: Box): Box[] {
  const { south, north } = box;
  if (box.east - box.west >= 360) return [{ south, west: -180, north, east: 180 }];
  const west = wrapLongitude(box.west);
  const east = wrapLongitude(box.east);
  if (west <= east) return [{ south, west, north, east }];
  return [
    { south, west, north, east: 180 },
    { south, west: -180, north, east },
  ];
}

function isInBounds({ latitude, longitude }: Point, bounds: readonly Box[]): boolean {
  for (const box of bounds) {
    if (latitude >= box.south && latitude <= box.north && longitude >= box.west && longitude <= box.east) return true;
  }
  return false;
}

/** By the even-odd rule, along a ray to the east. */
function isInRing(latitude: number, longitude: number, ring: readonly Point[]): boolean {
  let inside = false;
  for (let index = 1; index < ring.length; index++) {
    const a = ring[index - 1];
    const b = ring[index];
    if (a.latitude > latitude === b.latitude > latitude) continue;
    const share = (latitude - a.latitude) / (b.latitude - a.latitude);
    if (longitude < a.longitude + share * (b.longitude - a.longitude)) inside = !inside;
  }
  return inside;
}
