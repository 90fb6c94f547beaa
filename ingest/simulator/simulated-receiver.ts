import { distanceKm, pointAt, type Point } from '../../src/model/geometry.js';
import type { Dice } from './dice.js';
import type { Region } from './region.js';
import type { Motion } from './route.js';

export interface SimulatedReceiver {
  id: string;
  location: Point;
  /** Of the ground that it stands on. */
  elevationFt: number;
  /** Above the ground. It sets the radio horizon; `Infinity` does away with that. */
  antennaFt: number;
  rangeKm: number;
  /** How much it decodes of an aircraft close by. At the end of its range it gets half as much. */
  heardShare: number;
  clockErrorMs: number;
  /** The zone that its decoder writes times in. */
  utcOffsetMinutes: number;
  /** In coordinates: readsb writes 6, dump1090 writes 5. */
  decimals: 5 | 6;
}

/** The radio horizon is this times the square root of a height in feet, with standard refraction. */
const HORIZON_KM = 2.28;
const KM_PER_DEGREE_AT_LEAST = 111;
/** One receiver in so many has no time server. */
const DRIFTING_EVERY = 5;

/** Beside the region's airports, from the centre outward, so that they hear taxiing; any more, out in the country. */
export function placeReceivers(
  overrides: readonly Partial<SimulatedReceiver>[],
  region: Region,
  dice: Dice,
): SimulatedReceiver[] {
  const spacingKm = region.radiusKm / Math.sqrt(overrides.length) / 1.5;
  const taken: Point[] = [];
  return overrides.map((override, index) => {
    const airport = region.airports.find((free) => taken.every((other) => distanceKm(free, other) > spacingKm));
    if (airport) taken.push(airport);
    const awayKm = airport ? dice.between(2, 5) : region.radiusKm * Math.sqrt(dice.next());
    const { latitude, longitude } = pointAt(airport ?? region.center, dice.between(0, 360), awayKm);
    const drifts = index % DRIFTING_EVERY === DRIFTING_EVERY - 1;
    return {
      id: `simulated-${airport?.icao.toLowerCase() ?? index + 1}`,
      location: { latitude: Number(latitude.toFixed(5)), longitude: Number(longitude.toFixed(5)) },
      elevationFt: airport?.elevationFt ?? 0,
      antennaFt: dice.whole(20, 60),
      rangeKm: dice.whole(240, 380),
      heardShare: dice.between(0.7, 0.95),
      clockErrorMs: drifts ? dice.pick([-1, 1]) * dice.whole(600, 1500) : dice.whole(-40, 40),
      utcOffsetMinutes: 0,
      decimals: index % 2 === 0 ? 6 : 5,
      ...override,
    };
  });
}

export function chanceOfHearing(receiver: SimulatedReceiver, motion: Motion): number {
  const { location, rangeKm } = receiver;
  if (Math.abs(location.latitude - motion.latitude) * KM_PER_DEGREE_AT_LEAST > rangeKm) return 0;
  const heightFt = motion.onGround ? 0 : Math.max(0, motion.altitudeFt - receiver.elevationFt);
  const reachKm = Math.min(rangeKm, HORIZON_KM * (Math.sqrt(heightFt) + Math.sqrt(receiver.antennaFt)));
  const fraction = distanceKm(location, motion) / reachKm;
  return fraction > 1 ? 0 : receiver.heardShare * (1 - (fraction * fraction) / 2);
}
