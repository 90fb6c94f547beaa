import { fusePositions, fuseSightings } from '../../src/model/fusion/fuse-positions.js';
import { LiveFusion } from '../../src/model/fusion/live-fusion.js';
import { pointAt } from '../../src/model/geometry.js';
import { holdsPosition } from '../../src/model/report.js';

export const ADDRESS = '4CA2D6';
export const START_MS = Date.UTC(2024, 4, 1, 10);
export const CRUISE_KM_PER_S = 0.23;

const UNKNOWN = Object.fromEntries(
  `latitude longitude source callsign squawk altitudeFt geometricAltitudeFt groundSpeedKt trackDeg verticalRateFpm
    onGround emergency`
    .split(/\s+/)
    .map((field) => [field, null]),
);

let offset = 0;

export function reading(receiverId, second, values) {
  const key = { timeMs: START_MS + Math.round(second * 1000), epoch: 'e', partition: 0, offset: offset++ };
  return { ...UNKNOWN, ...key, receiverId, source: values.latitude === undefined ? null : 'ADSB', ...values };
}

/** Where an airliner in cruise is after this many seconds, to a decoder's five decimals. */
export function cruiseAt(second) {
  const { latitude, longitude } = pointAt({ latitude: 50, longitude: 4 }, 60, second * CRUISE_KM_PER_S);
  return { latitude: Number(latitude.toFixed(5)), longitude: Number(longitude.toFixed(5)) };
}

export function seededRandom(seed) {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** A cruise with two broadcasts a second, in order of arrival. Each receiver is `{ id, clockS?, share? }`. */
export function cruise(seconds, receivers, seed = 1) {
  const random = seededRandom(seed);
  return Array.from({ length: 2 * seconds }, (_, index) => index / 2).flatMap((second) =>
    receivers
      .filter(({ share = 1 }) => random() < share)
      .map(({ id, clockS = 0 }) =>
        reading(id, second + clockS, { ...cruiseAt(second), arrivedMs: START_MS + 1000 * second }),
      ),
  );
}

export function fuseStored(readings) {
  const subject = { address: ADDRESS, excludedReceiverIds: [] };
  return fusePositions(subject, fuseSightings(readings.filter(holdsPosition)), readings);
}

export function fuseLive(readings, fusion = new LiveFusion(ADDRESS)) {
  return readings.flatMap((one) => fusion.add(one, one.arrivedMs ?? one.timeMs));
}

export const secondsOf = (positions) => positions.map((position) => (position.timeMs - START_MS) / 1000);
export const latitudesOf = (positions) => positions.map((position) => position.latitude);
