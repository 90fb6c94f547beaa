import { createHash } from 'node:crypto';

/** Aircraft are spread evenly, so that a viewport's size sets how many it holds. */
const REGION = { south: 30, west: -20, heightDeg: 30, widthDeg: 60 };
/** Each flies a circle of this radius at an airliner's speed, so that the sky stays as it is for any length of run. */
const CIRCLE_DEG = 0.2;
const LAP_MS = 600_000;

/** A fraction from 0 up to 1 that depends on the keys alone. */
export function fraction(...keys) {
  return createHash('md5').update(keys.join()).digest().readUInt32BE() / 2 ** 32;
}

export const addressOf = (index) => (0x400000 + index).toString(16).toUpperCase();

/** A box that holds about `size` of the `aircraftCount` aircraft. */
export function viewport({ aircraftCount, seed }, size, key) {
  const side = Math.min(1, Math.sqrt(size / aircraftCount));
  const south = REGION.south + fraction(seed, key, 'south') * (1 - side) * REGION.heightDeg;
  const west = REGION.west + fraction(seed, key, 'west') * (1 - side) * REGION.widthDeg;
  return { south, west, north: south + side * REGION.heightDeg, east: west + side * REGION.widthDeg };
}

/**
 * Calls `send` with reports as they fall due: for each aircraft in turn, by default one a second, each with a new
 * position. The first two and every tenth also hold the other fields. It gives the function that stops it.
 */
export function fly({ aircraftCount, seed, linesPerSecond = aircraftCount }, send) {
  const homes = Array.from({ length: aircraftCount }, (_, index) => ({
    latitude: REGION.south + fraction(seed, index, 'latitude') * REGION.heightDeg,
    longitude: REGION.west + fraction(seed, index, 'longitude') * REGION.widthDeg,
  }));
  const startMs = Date.now();
  let sent = 0;
  const timer = setInterval(() => {
    const nowMs = Date.now();
    const due = Math.floor(((nowMs - startMs) / 1000) * linesPerSecond);
    const reports = [];
    // A feed that was held up drops what it missed, as a receiver would.
    for (sent = Math.max(sent, due - linesPerSecond); sent < due; sent++) {
      const index = sent % aircraftCount;
      const round = Math.floor(sent / aircraftCount);
      const angle = index + (2 * Math.PI * (nowMs - startMs)) / LAP_MS;
      const isFull = round < 2 || (round + index) % 10 === 0;
      reports.push({
        address: addressOf(index),
        latitude: Math.round(1e5 * (homes[index].latitude + CIRCLE_DEG * Math.sin(angle))) / 1e5,
        longitude: Math.round(1e5 * (homes[index].longitude + CIRCLE_DEG * Math.cos(angle))) / 1e5,
        altitudeFt: 30_000 + 25 * (index % 400),
        callsign: isFull ? `BEN${index % 10_000}` : null,
        groundSpeedKt: isFull ? 400 + (index % 90) : null,
        trackDeg: isFull ? (index + round) % 360 : null,
        verticalRateFpm: isFull ? -64 : null,
        squawk: isFull ? '2345' : null,
      });
    }
    if (reports.length > 0) send(reports, nowMs);
  }, 20);
  return () => clearInterval(timer);
}

const stamp = { timeMs: NaN, text: '' };

export function sbsLine(report, timeMs) {
  if (stamp.timeMs !== timeMs) {
    stamp.text = new Date(timeMs).toISOString().replaceAll('-', '/').replace('T', ',').slice(0, -1);
    stamp.timeMs = timeMs;
  }
  const { address, callsign, altitudeFt, groundSpeedKt, trackDeg, latitude, longitude, verticalRateFpm, squawk } =
    report;
  const values = [callsign, altitudeFt, groundSpeedKt, trackDeg, latitude, longitude, verticalRateFpm, squawk];
  return `MSG,3,1,1,${address},1,${stamp.text},${stamp.text},${values.join()},0,0,0,0`;
}
