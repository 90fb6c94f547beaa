import { type Point, wrapLongitude } from './geometry.js';

interface UnwrappedRing {
  /** Closed, with longitudes that run on past 180 instead of jumping. */
  points: Point[];
  /** The latitude of the pole that the ring goes round, if it does. */
  pole: 90 | -90 | null;
}

/** Each edge takes the shorter way round, except that an edge of a whole turn, as from -180 to 180, stays one. */
export function unwrapRing(corners: readonly Point[]): UnwrappedRing {
  const points: Point[] = [];
  let previous = corners[0];
  let shift = wrapLongitude(previous.longitude) - previous.longitude;
  for (const corner of [...corners, corners[0]]) {
    const step = corner.longitude - previous.longitude;
    if (Math.abs(step) > 180 && Math.abs(step) !== 360) shift -= 360 * Math.round(step / 360);
    points.push({ latitude: corner.latitude, longitude: corner.longitude + shift });
    previous = corner;
  }
  const goesRound = Math.abs(points[corners.length].longitude - points[0].longitude) > 180;
  const isNorthern = corners.reduce((sum, corner) => sum + corner.latitude, 0) >= 0;
  return { points, pole: goesRound ? (isNorthern ? 90 : -90) : null };
}
