import type { Measurements, MessageKey, PositionSource } from './message.js';

/** The part of an accepted message that fusion reads. A whole `Message` is one. */
export interface Reading extends MessageKey, Measurements {
  receiverId: string;
}

export interface PositionReading extends Reading {
  latitude: number;
  longitude: number;
  source: PositionSource;
}

export function holdsPosition(reading: Reading): reading is PositionReading {
  return reading.latitude != null;
}

export const REPORT_FIELDS = [
  'POSITION',
  'CALLSIGN',
  'SQUAWK',
  'ALTITUDE',
  'GEOMETRIC_ALTITUDE',
  'GROUND_SPEED',
  'TRACK',
  'VERTICAL_RATE',
  'ON_GROUND',
  'EMERGENCY',
] as const;
export type ReportField = (typeof REPORT_FIELDS)[number];

export type Sources = Partial<Record<ReportField, Reading>>;

/** What fusion says of one aircraft at one moment. It is never changed once made. */
export interface Report extends Measurements {
  address: string;
  /** Who heard it, sorted. */
  receiverIds: readonly string[];
  /** Every copy of the position, earliest first. */
  receptions: readonly Reading[];
  /** The message behind each field that is not null. */
  sources: Readonly<Sources>;
}

/** Left to the server, which keeps here the first texts that it writes for a state, and for which selection sets. */
export interface OwnText {
  shelfId: number;
  text: string;
  nextText: OwnText | null;
}

/** For a changed copy of a state. */
export const NO_TEXT: OwnText = { shelfId: 0, text: '', nextText: null };

export interface AircraftState extends Report, OwnText {
  /** The instant that a past state or an event's stands for; null for the live state. */
  atMs: number | null;
  lastSeenMs: number;
  positionTimeMs: number | null;
  /** Left to the live sky: its revision when this became the current state. */
  revision: number;
}

export interface Position extends Report {
  timeMs: number;
  /** How many of the aircraft's positions come before it in the same millisecond, as lines with no stamps do. */
  tieRank: number;
  latitude: number;
  longitude: number;
  source: PositionSource;
  /** The receivers that the caller left out, which are part of the position's id. */
  excludedReceiverIds: readonly string[];
}
