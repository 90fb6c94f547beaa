import { compareMessages } from '../message.js';
import type { Reading, Sources } from '../report.js';
import { EmergencyRuns, pickNewer } from './emergency-runs.js';
import { FIELD_RULES, STATE_EXPIRY_MS, VALUE_FIELDS, type ValueField } from './fields.js';

// Fields are numbered slots here, and sets of them are bits. Reading a property by a name that is held in a variable
// costs V8 many times what a spelled-out one does, and this runs for every message and every position.
const SLOTS = Object.fromEntries(VALUE_FIELDS.map((field, slot) => [field, slot])) as Record<ValueField, number>;
/** The last slot, for the newest position that shows the aircraft to be airborne. */
const AIRBORNE = VALUE_FIELDS.length;
const EXPIRIES_MS = [...VALUE_FIELDS.map((field) => FIELD_RULES[field].expiryMs), STATE_EXPIRY_MS];
const MOTION_BITS = bitsOf(VALUE_FIELDS.filter((field) => FIELD_RULES[field].isMotion)) | (1 << AIRBORNE);
const SQUAWK_BIT = bitsOf(['SQUAWK']);
const EMERGENCY_BIT = bitsOf(['EMERGENCY']);

/** The newest reading of each field of one aircraft, in whatever order they come. */
export class LatestValues {
  private readonly readings: (Reading | undefined)[] = EXPIRIES_MS.map(() => undefined);
  private readonly timesMs = EXPIRIES_MS.map(() => -Infinity);
  private readonly wantedBits: number;
  /**
   * A squawk or flag that declares an emergency goes here instead of into its slot. The two fields are confirmed
   * separately, since some decoders send a false flag on every line but the one with the squawk.
   */
  private squawkRuns: EmergencyRuns | undefined;
  private flagRuns: EmergencyRuns | undefined;

  constructor(
    fields: readonly ValueField[] = VALUE_FIELDS,
    private readonly maxReceiverCount = Infinity,
  ) {
    this.wantedBits = bitsOf(fields) | (fields.includes('ON_GROUND') ? 1 << AIRBORNE : 0);
  }

  add(reading: Reading, isOutvoted: boolean, timeMs = reading.timeMs): void {
    const heldFieldBits = heldBits(reading) & this.wantedBits & ~(isOutvoted ? MOTION_BITS : 0);
    if (heldFieldBits & SQUAWK_BIT) (this.squawkRuns ??= this.createRuns(SLOTS.SQUAWK)).add(reading, timeMs);
    // A true flag beside a squawk is derived from that squawk, and so is confirmed with it.
    if (heldFieldBits & EMERGENCY_BIT && !(reading.emergency && heldFieldBits & SQUAWK_BIT)) {
      (this.flagRuns ??= this.createRuns(SLOTS.EMERGENCY)).add(reading, timeMs);
    }
    const bits = omitEmergency(heldFieldBits, reading);
    for (let slot = 0; bits >> slot !== 0; slot++) if ((bits >> slot) & 1) this.offer(slot, reading, timeMs);
  }

  /** The reading behind each field that has not expired. What `own` holds comes first. */
  sourcesAt(timeMs: number, own?: Reading): Sources {
    const ownBits = own ? omitEmergency(heldBits(own) & this.wantedBits, own) : 0;
    const at = (slot: number): Reading | undefined => ((ownBits >> slot) & 1 ? own : this.standing(slot, timeMs));
    const squawk = ownBits & SQUAWK_BIT ? own : this.findConfirmed(SLOTS.SQUAWK, this.squawkRuns, timeMs);
    const emergency = ownBits & EMERGENCY_BIT ? own : this.findConfirmed(SLOTS.EMERGENCY, this.flagRuns, timeMs);
    const flag = at(SLOTS.ON_GROUND);
    return {
      POSITION: undefined,
      CALLSIGN: at(SLOTS.CALLSIGN),
      SQUAWK: squawk ?? this.squawkRuns?.findNewest(timeMs)?.reading,
      ALTITUDE: at(SLOTS.ALTITUDE),
      GEOMETRIC_ALTITUDE: at(SLOTS.GEOMETRIC_ALTITUDE),
      GROUND_SPEED: at(SLOTS.GROUND_SPEED),
      TRACK: at(SLOTS.TRACK),
      VERTICAL_RATE: at(SLOTS.VERTICAL_RATE),
      ON_GROUND: own?.onGround == null && this.hasLeftGround(timeMs, flag) ? this.readings[AIRBORNE] : flag,
      EMERGENCY: squawk?.emergency ? squawk : emergency,
    } satisfies Record<keyof Sources, unknown>;
  }

  /** The first instant after `timeMs` at which a value expires. */
  nextExpiryMs(timeMs: number): number {
    let nextMs = Math.min(
      this.squawkRuns?.getNextExpiryMs(timeMs) ?? Infinity,
      this.flagRuns?.getNextExpiryMs(timeMs) ?? Infinity,
    );
    for (let slot = 0; slot <= AIRBORNE; slot++) {
      const endMs = this.timesMs[slot] + EXPIRIES_MS[slot];
      if (endMs > timeMs) nextMs = Math.min(nextMs, endMs);
    }
    return nextMs;
  }

  private standing(slot: number, timeMs: number): Reading | undefined {
    return timeMs - this.timesMs[slot] < EXPIRIES_MS[slot] ? this.readings[slot] : undefined;
  }

  private createRuns(slot: number): EmergencyRuns {
    return new EmergencyRuns(EXPIRIES_MS[slot], this.maxReceiverCount);
  }

  /** The newer of the reading in `slot` and the confirmed emergency in `runs`. */
  private findConfirmed(slot: number, runs: EmergencyRuns | undefined, timeMs: number): Reading | undefined {
    const reading = this.standing(slot, timeMs);
    const confirmed = runs?.findConfirmed(timeMs);
    if (!confirmed) return reading;
    return pickNewer(reading ? { reading, timeMs: this.timesMs[slot] } : null, confirmed).reading;
  }

  private hasLeftGround(timeMs: number, flag: Reading | undefined): boolean {
    if (!this.standing(AIRBORNE, timeMs)) return false;
    return flag === undefined || (flag.onGround === true && this.timesMs[SLOTS.ON_GROUND] <= this.timesMs[AIRBORNE]);
  }

  private offer(slot: number, reading: Reading, timeMs: number): void {
    const ageMs = this.timesMs[slot] - timeMs;
    if (ageMs > 0 || (ageMs === 0 && compareMessages(reading, this.readings[slot]!) < 0)) return;
    this.readings[slot] = reading;
    this.timesMs[slot] = timeMs;
  }
}

function bitsOf(fields: readonly ValueField[]): number {
  return fields.reduce((bits, field) => bits | (1 << SLOTS[field]), 0);
}

function heldBits(reading: Reading): number {
  return (
    bitIf(reading.callsign, SLOTS.CALLSIGN) |
    bitIf(reading.squawk, SLOTS.SQUAWK) |
    bitIf(reading.altitudeFt, SLOTS.ALTITUDE) |
    bitIf(reading.geometricAltitudeFt, SLOTS.GEOMETRIC_ALTITUDE) |
    bitIf(reading.groundSpeedKt, SLOTS.GROUND_SPEED) |
    bitIf(reading.trackDeg, SLOTS.TRACK) |
    bitIf(reading.verticalRateFpm, SLOTS.VERTICAL_RATE) |
    bitIf(reading.onGround, SLOTS.ON_GROUND) |
    bitIf(reading.emergency, SLOTS.EMERGENCY) |
    (showsAirborne(reading) ? 1 << AIRBORNE : 0)
  );
}

function omitEmergency(bits: number, reading: Reading): number {
  return reading.emergency ? bits & ~(SQUAWK_BIT | EMERGENCY_BIT) : bits;
}

function bitIf(value: unknown, slot: number): number {
  return value === null || value === undefined ? 0 : 1 << slot;
}

/** Surface positions have no altitude, and some decoders leave the ground flag of airborne ones empty. */
function showsAirborne(reading: Reading): boolean {
  return (
    reading.latitude != null && reading.onGround == null && (reading.altitudeFt ?? reading.geometricAltitudeFt) != null
  );
}
