import type { Airport } from '../../src/model/airports/airport.js';
import { distanceKm } from '../../src/model/geometry.js';
import { MINUTE_MS, SECOND_MS, type Period } from '../../src/model/period.js';
import type { Dice } from './dice.js';
import type { Region } from './region.js';
import { route, type Motion, type Performance } from './route.js';

/** One leg as it really was, from when the crew sets its callsign until the transponder is off or has the next one. */
export interface TrueFlight extends Period {
  address: string;
  callsign: string;
  origin: Airport;
  destination: Airport;
  takeoffMs: number;
  landingMs: number;
  path: readonly Motion[];
  squawk: string;
  /** From then on it squawks 7700. */
  emergencyMs: number | null;
  /** A stretch of the cruise that no receiver hears. */
  hole: Period | null;
  /** A transponder wakes up with the callsign of the leg before, and sends it until `untilMs`. */
  stale: { callsign: string; untilMs: number } | null;
  /** How far the day's air pressure puts the barometric altitude off. */
  pressureErrorFt: number;
}

/** Made up, so that nobody takes a simulated flight for a real airline's. */
const AIRLINES = ['SIM', 'CTL', 'ZEF', 'NIM', 'CIR', 'STR', 'ALT', 'VPR'];
const LIGHT_SHARE = 0.1;
const DISTANT_SHARE = 0.2;
const EMERGENCY_SHARE = 0.015;
const HOLE_SHARE = 0.15;
const STALE_SHARE = 0.2;
const ALWAYS_ON_SHARE = 0.25;
const SHORTEST_LEG_KM = 110;
const LONGEST_LIGHT_LEG_KM = 260;
/** Each aircraft starts somewhere in this long before the simulation does, which so opens on a sky in full swing. */
const WARM_UP_MS = 150 * MINUTE_MS;

/** An aircraft's legs, one after another without end. */
export function* itinerary(address: string, region: Region, startMs: number, dice: Dice): Generator<TrueFlight, never> {
  const light = dice.chance(LIGHT_SHARE);
  const airline = dice.pick(AIRLINES);
  let flightNumber = dice.whole(10, 8999);
  let origin = dice.pick(region.airports);
  let fromMs = Math.round(startMs - dice.between(0.2, 1) * WARM_UP_MS);
  let stale: TrueFlight['stale'] = null;
  for (;;) {
    const destination = nextAirport(origin, region, light, dice);
    const path = route(origin, destination, fromMs + minutes(dice, 1, 5), performance(light, dice), dice);
    const takeoffMs = Math.round(path.find((point) => !point.onGround)!.timeMs);
    const landingMs = Math.round(path[path.findLastIndex((point) => !point.onGround) + 1].timeMs);
    const parkedMs = Math.round(path[path.length - 1].timeMs);
    const nextMs = parkedMs + minutes(dice, 18, 45);
    const alwaysOn = dice.chance(ALWAYS_ON_SHARE);
    // A light aircraft flies under its registration, so only its time on the ground tells its legs apart.
    const callsign = light ? `ZZ${address.slice(2)}` : `${airline}${flightNumber}`;
    yield {
      address,
      callsign,
      origin,
      destination,
      fromMs,
      toMs: alwaysOn ? nextMs : parkedMs + minutes(dice, 0.5, 3),
      takeoffMs,
      landingMs,
      path,
      squawk: dice.whole(0o1001, 0o6777).toString(8),
      emergencyMs: dice.chance(EMERGENCY_SHARE) ? Math.round(dice.between(takeoffMs, landingMs)) : null,
      hole: dice.chance(HOLE_SHARE) ? holeInCruise(path, dice) : null,
      stale,
      pressureErrorFt: dice.between(-250, 250),
    };
    stale = dice.chance(STALE_SHARE) ? { callsign, untilMs: nextMs + dice.whole(3, 20) * SECOND_MS } : null;
    flightNumber = 10 + ((flightNumber + dice.whole(0, 40) - 9) % 9000);
    origin = destination;
    fromMs = nextMs;
  }
}

function minutes(dice: Dice, least: number, most: number): number {
  return Math.round(dice.between(least, most) * MINUTE_MS);
}

function nextAirport(origin: Airport, region: Region, light: boolean, dice: Dice): Airport {
  const leaves = !light && region.distantAirports.length > 0 && region.airports.includes(origin);
  const pool = leaves && dice.chance(DISTANT_SHARE) ? region.distantAirports : region.airports;
  const others = pool.filter((airport) => airport !== origin);
  const suitable = others.filter((airport) => {
    const km = distanceKm(origin, airport);
    return km >= SHORTEST_LEG_KM && (!light || km <= LONGEST_LIGHT_LEG_KM);
  });
  return dice.pick(suitable.length > 0 ? suitable : others);
}

function performance(light: boolean, dice: Dice): Performance {
  return light
    ? { cruiseFt: dice.whole(4, 9) * 1000, cruiseKt: dice.between(120, 170), runwayKt: 75, climbFtPerKm: 220 }
    : { cruiseFt: dice.whole(28, 40) * 1000, cruiseKt: dice.between(420, 490), runwayKt: 145, climbFtPerKm: 330 };
}

function holeInCruise(path: readonly Motion[], dice: Dice): Period | null {
  const high = path.filter((point) => point.altitudeFt > 12_000 && !point.onGround);
  if (high.length < 2) return null;
  const endMs = high[high.length - 1].timeMs;
  const fromMs = Math.round(dice.between(high[0].timeMs, (high[0].timeMs + endMs) / 2));
  return { fromMs, toMs: Math.min(Math.round(endMs), fromMs + minutes(dice, 2, 45)) };
}
