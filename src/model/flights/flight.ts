import type { Airport } from '../airports/airport.js';
import { compareText } from '../message.js';
import type { Period } from '../period.js';

/** One leg of one aircraft. Its period holds its messages, and overlaps no other flight of that aircraft. */
export interface Flight extends Period {
  address: string;
  callsign: string | null;
  /** The last message that is surely this flight's. The period goes on only if the next flight follows unbroken. */
  lastSeenMs: number;
  takeoffMs: number | null;
  landingMs: number | null;
  /** Whether it was first seen on the ground, and whether last. */
  startsOnGround: boolean;
  endsOnGround: boolean;
  /** Whether it flew and was last seen on the ground, even if the landing itself was missed. */
  landed: boolean;
  /** Whether the aircraft's next flight began with no long silence between. */
  followed: boolean;
  maxAltitudeFt: number | null;
  origin: Airport | null;
  destination: Airport | null;
  /** No later than its last position; null if it has none. */
  lastPositionFromMs: number | null;
}

export type FlightKey = Pick<Flight, 'address' | 'fromMs'>;

/** The one order of flights: the latest start first, then by address. */
export function compareFlights(a: FlightKey, b: FlightKey): number {
  return b.fromMs - a.fromMs || compareText(a.address, b.address);
}
