import { isWithin, SECOND_MS, type Period } from '../../src/model/period.js';
import type { Dice } from './dice.js';
import type { TrueFlight } from './itinerary.js';
import { motionAt, type Motion } from './route.js';

export interface Broadcast {
  flight: TrueFlight;
  transmissionType: number;
  motion: Motion;
  /** For whatever else is left to chance about it. */
  dice: Dice;
}

/**
 * How often a transponder sends each SBS transmission type, as recordings show it. A thinned simulation stretches
 * these, but only up to `longestMs`, so that an aircraft still has a current position, speed, callsign and squawk.
 */
const SCHEDULE = [
  { airborne: 1, ground: 1, everyMs: 5000, longestMs: 20 * SECOND_MS },
  { airborne: 3, ground: 2, everyMs: 500, longestMs: 10 * SECOND_MS },
  { airborne: 4, ground: null, everyMs: 500, longestMs: 20 * SECOND_MS },
  { airborne: 5, ground: null, everyMs: 600, longestMs: Infinity },
  { airborne: 6, ground: null, everyMs: 2000, longestMs: 40 * SECOND_MS },
  { airborne: 7, ground: null, everyMs: 2500, longestMs: Infinity },
  { airborne: 8, ground: 8, everyMs: 800, longestMs: Infinity },
];
/** A broadcast falls at random in this much of its slot, as DO-260B has it so that two aircraft do not keep colliding. */
const JITTER = 0.4;

/** What an aircraft sends during `period` of one flight, in no order. */
export function broadcasts(flight: TrueFlight, period: Period, rate: number, aircraftDice: Dice): Broadcast[] {
  const sent: Broadcast[] = [];
  SCHEDULE.forEach(({ airborne, ground, everyMs, longestMs }) => {
    const slotMs = Math.min(everyMs / rate, longestMs);
    const typeDice = aircraftDice.about(airborne);
    const phaseMs = typeDice.next() * slotMs;
    const firstSlot = Math.ceil((period.fromMs - phaseMs) / slotMs - JITTER);
    for (let slot = firstSlot; slot * slotMs + phaseMs < period.toMs; slot++) {
      const dice = typeDice.about(slot);
      const timeMs = Math.floor((slot + dice.next() * JITTER) * slotMs + phaseMs);
      if (!isWithin(timeMs, period) || !isWithin(timeMs, flight)) continue;
      if (flight.hole && isWithin(timeMs, flight.hole)) continue;
      const motion = motionAt(flight.path, timeMs);
      const transmissionType = motion.onGround ? ground : airborne;
      if (transmissionType !== null) sent.push({ flight, transmissionType, motion, dice });
    }
  });
  return sent;
}
