import type { Point } from '../../src/model/geometry.js';
import { MINUTE_MS, type Period } from '../../src/model/period.js';
import { broadcasts, type Broadcast } from './broadcasts.js';
import { Dice } from './dice.js';
import { itinerary, type TrueFlight } from './itinerary.js';
import { regionAround, type Region } from './region.js';
import { flawFor, sbsLine, type Flaw } from './sbs-line.js';
import { chanceOfHearing, placeReceivers, type SimulatedReceiver } from './simulated-receiver.js';
import { SIMULATION_DEFAULTS } from './simulation-defaults.js';

export interface SimulationOptions {
  seed: number;
  /** The earliest instant that can be asked for. */
  startMs: number;
  /** The fleet. At any moment some of it is parked or out of range. */
  aircraftCount?: number;
  /** A count, or for each receiver what is not to be left to chance. */
  receivers?: number | readonly Partial<SimulatedReceiver>[];
  center?: Point;
  radiusKm?: number;
  /** 1 is a real transponder's seven or so broadcasts a second. Near 0, it is one in four seconds. */
  rate?: number;
  /** The share of lines that are wrong. */
  flawShare?: number;
  /** Of the first aircraft; the others count on from it. */
  firstAddress?: number;
}

export interface SimulatedLine {
  receiver: SimulatedReceiver;
  /** Without a line ending. */
  text: string;
  /** By the receiver's clock, in UTC: the instant that the line's stamps name. */
  readAtMs: number;
  /** The truth behind the line. */
  broadcast: Broadcast;
  flaw: Flaw | null;
}

/** The lines of what was broadcast in a period, in the order of their broadcasts. */
export interface SimulatedBatch extends Period {
  lines: SimulatedLine[];
}

/** Gives batches of a few thousand lines: a step lasts this, divided by the fleet and the rate. */
const BATCH_AIRCRAFT_MS = 400_000;
const LONGEST_DECODING_MS = 20;

/** A fleet flying between real airports, as a network of receivers hears it. Equal options give equal lines. */
export class Simulation {
  readonly receivers: readonly SimulatedReceiver[];
  private readonly options: Required<SimulationOptions>;
  private readonly region: Region;

  constructor(options: SimulationOptions) {
    this.options = { ...SIMULATION_DEFAULTS, ...options };
    const { seed, center, radiusKm, receivers } = this.options;
    this.region = regionAround(center, radiusKm);
    const overrides = typeof receivers === 'number' ? Array.from({ length: receivers }, () => ({})) : receivers;
    this.receivers = placeReceivers(overrides, this.region, new Dice(seed));
  }

  /** `period` may be endless. How it is cut, into calls or into steps, changes no line. */
  *batches(period: Period, stepMs = this.defaultStepMs()): Generator<SimulatedBatch> {
    const fleet = this.fleet().map((aircraft) => ({ ...aircraft, flight: aircraft.legs.next().value }));
    for (let fromMs = period.fromMs; fromMs < period.toMs; fromMs += stepMs) {
      const step = { fromMs, toMs: Math.min(fromMs + stepMs, period.toMs) };
      const sent: Broadcast[] = [];
      for (const aircraft of fleet) {
        while (aircraft.flight.fromMs < step.toMs) {
          const { flight, dice, legs } = aircraft;
          if (flight.toMs > fromMs) for (const one of broadcasts(flight, step, this.options.rate, dice)) sent.push(one);
          if (flight.toMs > step.toMs) break;
          aircraft.flight = legs.next().value;
        }
      }
      yield { ...step, lines: this.receive(sent.sort((a, b) => a.motion.timeMs - b.motion.timeMs)) };
    }
  }

  /** Every flight that overlaps `period`, whether or not it is heard. */
  flights(period: Period): TrueFlight[] {
    const flights: TrueFlight[] = [];
    for (const { legs } of this.fleet()) {
      for (let flight = legs.next().value; flight.fromMs < period.toMs; flight = legs.next().value) {
        if (flight.toMs > period.fromMs) flights.push(flight);
      }
    }
    return flights;
  }

  private defaultStepMs(): number {
    const { aircraftCount, rate } = this.options;
    return Math.min(MINUTE_MS, Math.ceil(BATCH_AIRCRAFT_MS / (aircraftCount * rate)));
  }

  private fleet(): { dice: Dice; legs: Generator<TrueFlight, never> }[] {
    const { seed, aircraftCount, firstAddress, startMs } = this.options;
    return Array.from({ length: aircraftCount }, (_, index) => {
      const address = (firstAddress + index).toString(16).toUpperCase().padStart(6, '0');
      const dice = new Dice(seed).about(index);
      return { dice, legs: itinerary(address, this.region, startMs, dice) };
    });
  }

  private receive(sent: readonly Broadcast[]): SimulatedLine[] {
    const lines: SimulatedLine[] = [];
    for (const broadcast of sent) {
      const { dice, motion, transmissionType } = broadcast;
      for (const receiver of this.receivers) {
        const chance = chanceOfHearing(receiver, motion);
        if (chance === 0 || !dice.chance(chance)) continue;
        const readAtMs = motion.timeMs + receiver.clockErrorMs + dice.whole(0, LONGEST_DECODING_MS);
        const flaw = dice.chance(this.options.flawShare) ? flawFor(transmissionType, dice) : null;
        lines.push({ receiver, text: sbsLine(broadcast, receiver, readAtMs, flaw), readAtMs, broadcast, flaw });
      }
    }
    return lines;
  }
}
