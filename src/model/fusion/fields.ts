import type { Measurements } from '../message.js';
import { MINUTE_MS } from '../period.js';
import type { ReportField } from '../report.js';

export type ValueField = Exclude<ReportField, 'POSITION'>;

/** An aircraft that has been silent this long has no state, and a position this old is no longer its place. */
export const STATE_EXPIRY_MS = MINUTE_MS;
/** Callsigns and squawks seldom change, and at the edge of range minutes pass between two of them. */
const LABEL_EXPIRY_MS = 10 * MINUTE_MS;

interface FieldRule {
  property: keyof Measurements;
  /** A value is unknown again once it is this old. */
  expiryMs: number;
  /** Whether it changes by the second, so that a receiver with a wrong clock would put it in the wrong place. */
  isMotion: boolean;
}

export const FIELD_RULES: Readonly<Record<ValueField, FieldRule>> = {
  CALLSIGN: { property: 'callsign', expiryMs: LABEL_EXPIRY_MS, isMotion: false },
  SQUAWK: { property: 'squawk', expiryMs: LABEL_EXPIRY_MS, isMotion: false },
  ALTITUDE: { property: 'altitudeFt', expiryMs: STATE_EXPIRY_MS, isMotion: true },
  GEOMETRIC_ALTITUDE: { property: 'geometricAltitudeFt', expiryMs: STATE_EXPIRY_MS, isMotion: true },
  GROUND_SPEED: { property: 'groundSpeedKt', expiryMs: STATE_EXPIRY_MS, isMotion: true },
  TRACK: { property: 'trackDeg', expiryMs: STATE_EXPIRY_MS, isMotion: true },
  VERTICAL_RATE: { property: 'verticalRateFpm', expiryMs: STATE_EXPIRY_MS, isMotion: true },
  ON_GROUND: { property: 'onGround', expiryMs: STATE_EXPIRY_MS, isMotion: true },
  EMERGENCY: { property: 'emergency', expiryMs: STATE_EXPIRY_MS, isMotion: false },
};

export const VALUE_FIELDS = Object.keys(FIELD_RULES) as readonly ValueField[];
