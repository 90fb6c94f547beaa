import { floorTo, MINUTE_MS } from '../../src/model/period.js';
import type { Broadcast } from './broadcasts.js';
import type { Dice } from './dice.js';
import type { SimulatedReceiver } from './simulated-receiver.js';

/** What real decoders now and then get wrong. */
const FLAWS = ['CUT_OFF', 'GHOST_POSITION', 'WILD_ALTITUDE', 'STRAY_CALLSIGN'] as const;
export type Flaw = (typeof FLAWS)[number];

const SPOILED_TYPES: Record<Flaw, readonly number[]> = {
  CUT_OFF: [1, 2, 3, 4, 5, 6, 7, 8],
  GHOST_POSITION: [3],
  WILD_ALTITUDE: [5, 7],
  STRAY_CALLSIGN: [6],
};

export function flawFor(transmissionType: number, dice: Dice): Flaw {
  return dice.pick(FLAWS.filter((flaw) => SPOILED_TYPES[flaw].includes(transmissionType)));
}

/** The line that a receiver's decoder writes for a broadcast, when its clock says `readAtMs`. */
export function sbsLine(sent: Broadcast, receiver: SimulatedReceiver, readAtMs: number, flaw: Flaw | null): string {
  const stamp = sbsStamp(readAtMs + receiver.utcOffsetMinutes * MINUTE_MS);
  const head = `MSG,${sent.transmissionType},1,1,${sent.flight.address},1,${stamp},`;
  return flaw === 'CUT_OFF' ? head.slice(0, -4) : `${head}${stamp},${measurements(sent, receiver.decimals, flaw)}`;
}

/** The last twelve fields, from the callsign to the ground flag. */
function measurements({ flight, motion, transmissionType }: Broadcast, decimals: number, flaw: Flaw | null): string {
  const emergency = flight.emergencyMs !== null && motion.timeMs >= flight.emergencyMs;
  const altitude = flaw === 'WILD_ALTITUDE' ? 93_000 : roundTo(motion.altitudeFt + flight.pressureErrorFt, 25);
  const ground = motion.onGround ? '-1' : '0';
  switch (transmissionType) {
    case 1: {
      const { callsign } = flight.stale && motion.timeMs < flight.stale.untilMs ? flight.stale : flight;
      return `${callsign.padEnd(8)},,,,,,,,,,,${ground}`;
    }
    case 2:
      return `,,${velocity(motion)},${coordinates(motion, decimals, flaw)},,,,,,-1`;
    case 3:
      return `,${altitude},,,${coordinates(motion, decimals, flaw)},,,0,,0,0`;
    case 4:
      return `,,${velocity(motion)},,,${roundTo(motion.verticalRateFpm, 64)},,,,,0`;
    case 5:
      return `,${altitude},,,,,,,0,,0,`;
    case 6: {
      const callsign = flaw === 'STRAY_CALLSIGN' ? `${flight.callsign.slice(0, -1)}X` : '';
      return `${callsign},,,,,,,${emergency ? '7700,0,-1' : `${flight.squawk},0,0`},0,`;
    }
    case 7:
      return `,${altitude},,,,,,,,,,`;
    default:
      return `,,,,,,,,,,,${ground}`;
  }
}

function velocity({ groundSpeedKt, trackDeg }: Broadcast['motion']): string {
  return `${Math.round(groundSpeedKt)},${Math.round(trackDeg) % 360}`;
}

function coordinates({ latitude, longitude }: Broadcast['motion'], decimals: number, flaw: Flaw | null): string {
  // A position decoded into the wrong CPR zone is off by 6° of latitude.
  const decoded = flaw === 'GHOST_POSITION' ? latitude - 6 * Math.sign(latitude) : latitude;
  return `${decoded.toFixed(decimals)},${longitude.toFixed(decimals)}`;
}

function roundTo(value: number, step: number): number {
  return Math.round(value / step) * step;
}

/** Formatting a date costs more than all the rest of a line, and lines come in time order. */
const recentMinutes = new Map<number, string>();
const MOST_RECENT_MINUTES = 100;

function sbsStamp(localMs: number): string {
  const minuteMs = floorTo(localMs, MINUTE_MS);
  let minute = recentMinutes.get(minuteMs);
  if (minute === undefined) {
    if (recentMinutes.size === MOST_RECENT_MINUTES) recentMinutes.clear();
    minute = new Date(minuteMs).toISOString().slice(0, 17).replaceAll('-', '/').replace('T', ',');
    recentMinutes.set(minuteMs, minute);
  }
  const digits = String(100_000 + localMs - minuteMs);
  return `${minute}${digits.slice(1, 3)}.${digits.slice(3)}`;
}
