import type { Airport } from '../../src/model/airports/airport.js';
import { bearingDeg, distanceKm, KM_PER_NAUTICAL_MILE, pointAt, type Point } from '../../src/model/geometry.js';
import { HOUR_MS, MINUTE_MS } from '../../src/model/period.js';
import { Dice } from './dice.js';

/** Where an aircraft is at one moment, and how it moves on from there. */
export interface Motion extends Point {
  timeMs: number;
  altitudeFt: number;
  onGround: boolean;
  groundSpeedKt: number;
  trackDeg: number;
  verticalRateFpm: number;
}

export interface Performance {
  cruiseFt: number;
  cruiseKt: number;
  runwayKt: number;
  climbFtPerKm: number;
}

interface Waypoint extends Point {
  altitudeFt: number;
  /** Of the stretch that starts here, as is the speed. */
  onGround: boolean;
  speedKt: number;
}

const TAXI_KT = 9;
const HALF_RUNWAY_KM = 1.1;
const STAND_KM = 0.7;
const CLIMB_OUT_KM = 9;
const FINAL_KM = 15;
/** A 3° slope. */
const DESCENT_FT_PER_KM = 172;
/** Short enough that speed and altitude change smoothly. */
const LONGEST_STRETCH_KM = 20;

/** From the stand at `origin`, left at `startMs`, to the stand at `destination`. */
export function route(origin: Airport, destination: Airport, startMs: number, type: Performance, dice: Dice): Motion[] {
  const courseDeg = bearingDeg(origin, destination);
  const outDeg = runwayDeg(origin, courseDeg);
  const inDeg = runwayDeg(destination, bearingDeg(destination, origin) + 180);
  const directKm = distanceKm(origin, destination);
  const liftoff = pointAt(origin, outDeg, HALF_RUNWAY_KM / 2);
  const touchdown = pointAt(destination, inDeg + 180, HALF_RUNWAY_KM);
  const corners = [
    liftoff,
    pointAt(origin, outDeg, CLIMB_OUT_KM),
    pointAt(origin, courseDeg + dice.between(-12, 12), directKm * dice.between(0.4, 0.6)),
    pointAt(destination, inDeg + 180, FINAL_KM),
    touchdown,
  ];
  const path = subdivide(cutCorners(cutCorners(corners, 4), 1.5));
  return timed(startMs, [
    onGround(origin, stand(origin), TAXI_KT),
    onGround(origin, pointAt(origin, outDeg + 180, HALF_RUNWAY_KM), type.runwayKt / 2),
    ...flown(path, origin.elevationFt ?? 0, destination.elevationFt ?? 0, type).slice(0, -1),
    onGround(destination, touchdown, type.runwayKt / 2),
    onGround(destination, pointAt(destination, inDeg, HALF_RUNWAY_KM / 2), TAXI_KT),
    onGround(destination, stand(destination), 0),
  ]);
}

/** Before its first point and after its last, a route stands still. */
export function motionAt(path: readonly Motion[], timeMs: number): Motion {
  const from = path.findLast((point) => point.timeMs <= timeMs);
  if (!from) return { ...path[0], timeMs, groundSpeedKt: 0 };
  const elapsedMs = timeMs - from.timeMs;
  const travelledKm = (from.groundSpeedKt * KM_PER_NAUTICAL_MILE * elapsedMs) / HOUR_MS;
  const { latitude, longitude } = pointAt(from, from.trackDeg, travelledKm);
  const altitudeFt = from.altitudeFt + (from.verticalRateFpm * elapsedMs) / MINUTE_MS;
  return { ...from, timeMs, latitude, longitude, altitudeFt };
}

/** The data has no runways, so each airport gets a made-up one that is the same for every seed. */
function runwayAxisDeg(airport: Airport): number {
  return new Dice(Number.parseInt(airport.icao, 36)).between(0, 180);
}

/** The end of the runway that points more nearly along `courseDeg`. */
function runwayDeg(airport: Airport, courseDeg: number): number {
  const axisDeg = runwayAxisDeg(airport);
  return (courseDeg - axisDeg + 450) % 360 < 180 ? axisDeg : axisDeg + 180;
}

function stand(airport: Airport): Point {
  return pointAt(airport, runwayAxisDeg(airport) + 90, STAND_KM);
}

function onGround(airport: Airport, point: Point, speedKt: number): Waypoint {
  return { ...point, altitudeFt: airport.elevationFt ?? 0, onGround: true, speedKt };
}

function cutCorners(points: Point[], cutKm: number): Point[] {
  const toward = (from: Point, to: Point) =>
    pointAt(from, bearingDeg(from, to), Math.min(cutKm, distanceKm(from, to) / 3));
  return points.flatMap((point, index) =>
    index === 0 || index === points.length - 1
      ? [point]
      : [toward(point, points[index - 1]), toward(point, points[index + 1])],
  );
}

function subdivide(points: Point[]): Point[] {
  return points.flatMap((from, index) => {
    const to = points[index + 1];
    if (!to) return [from];
    const lengthKm = distanceKm(from, to);
    const length = Math.ceil(lengthKm / LONGEST_STRETCH_KM);
    return Array.from({ length }, (_, part) => pointAt(from, bearingDeg(from, to), (lengthKm * part) / length));
  });
}

function flown(path: Point[], originFt: number, destinationFt: number, type: Performance): Waypoint[] {
  let totalKm = 0;
  const alongKm = path.map((point, index) => (totalKm += index === 0 ? 0 : distanceKm(path[index - 1], point)));
  const cruiseFt = Math.max(type.cruiseFt, originFt + 3000, destinationFt + 3000);
  return path.map(({ latitude, longitude }, index) => {
    const climbedFt = alongKm[index] * type.climbFtPerKm;
    const toDescendFt = (totalKm - alongKm[index]) * DESCENT_FT_PER_KM;
    const pace = Math.min(1, Math.min(climbedFt, toDescendFt) / type.cruiseFt) ** 0.75;
    return {
      latitude,
      longitude,
      altitudeFt: Math.min(cruiseFt, originFt + climbedFt, destinationFt + toDescendFt),
      onGround: false,
      speedKt: type.runwayKt + (type.cruiseKt - type.runwayKt) * pace,
    };
  });
}

function timed(startMs: number, waypoints: Waypoint[]): Motion[] {
  let timeMs = startMs;
  return waypoints.map((from, index) => {
    const to = waypoints[index + 1] ?? from;
    const durationMs = to === from ? 0 : (distanceKm(from, to) / (from.speedKt * KM_PER_NAUTICAL_MILE)) * HOUR_MS;
    const motion = {
      timeMs,
      latitude: from.latitude,
      longitude: from.longitude,
      altitudeFt: from.altitudeFt,
      onGround: from.onGround,
      groundSpeedKt: from.speedKt,
      trackDeg: bearingDeg(from, to),
      verticalRateFpm: from.onGround ? 0 : ((to.altitudeFt - from.altitudeFt) / durationMs) * MINUTE_MS,
    };
    timeMs += durationMs;
    return motion;
  });
}
