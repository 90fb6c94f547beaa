export interface Point {
  latitude: number;
  longitude: number;
}

/** The IUGG mean radius. A sphere is within 0.5% of the ellipsoid. */
export const EARTH_RADIUS_KM = 6371.0088;
export const KM_PER_NAUTICAL_MILE = 1.852;
export const RADIANS_PER_DEGREE = Math.PI / 180;
export const KM_PER_DEGREE = EARTH_RADIUS_KM * RADIANS_PER_DEGREE;

/** Along the great circle, by the haversine formula. */
export function distanceKm(from: Point, to: Point): number {
  const north = Math.sin(((to.latitude - from.latitude) * RADIANS_PER_DEGREE) / 2);
  const east = Math.sin(((to.longitude - from.longitude) * RADIANS_PER_DEGREE) / 2);
  const narrowing = Math.cos(from.latitude * RADIANS_PER_DEGREE) * Math.cos(to.latitude * RADIANS_PER_DEGREE);
  return 2 * EARTH_RADIUS_KM * Math.asin(Math.min(1, Math.sqrt(north * north + narrowing * east * east)));
}

/** The course on leaving `from`, clockwise from true north, from 0 up to but not including 360. */
export function bearingDeg(from: Point, to: Point): number {
  const start = from.latitude * RADIANS_PER_DEGREE;
  const end = to.latitude * RADIANS_PER_DEGREE;
  const turn = (to.longitude - from.longitude) * RADIANS_PER_DEGREE;
  const east = Math.sin(turn) * Math.cos(end);
  const north = Math.cos(start) * Math.sin(end) - Math.sin(start) * Math.cos(end) * Math.cos(turn);
  return (Math.atan2(east, north) / RADIANS_PER_DEGREE + 360) % 360;
}

/** Where the great circle that leaves `from` on `courseDeg` is after `lengthKm`. */
export function pointAt(from: Point, courseDeg: number, lengthKm: number): Point {
  const arc = lengthKm / EARTH_RADIUS_KM;
  const course = courseDeg * RADIANS_PER_DEGREE;
  const start = from.latitude * RADIANS_PER_DEGREE;
  const sine = Math.sin(start) * Math.cos(arc) + Math.cos(start) * Math.sin(arc) * Math.cos(course);
  const turn = Math.atan2(Math.sin(course) * Math.sin(arc) * Math.cos(start), Math.cos(arc) - Math.sin(start) * sine);
  return {
    latitude: Math.asin(Math.max(-1, Math.min(1, sine))) / RADIANS_PER_DEGREE,
    longitude: wrapLongitude(from.longitude + turn / RADIANS_PER_DEGREE),
  };
}

/** The same meridian, from -180 to 180. A longitude already in that range is returned to the bit. */
export function wrapLongitude(longitude: number): number {
  return Math.abs(longitude) <= 180 ? longitude : longitude - 360 * Math.round(longitude / 360);
}
