export const MESSAGE_STATUSES = ['ACCEPTED', 'REJECTED', 'IGNORED'] as const;
export type MessageStatus = (typeof MESSAGE_STATUSES)[number];

export type TimeSource = 'INFERRED_ZONE' | 'DECLARED_ZONE' | 'ASSUMED_UTC' | 'RECORD_TIMESTAMP' | 'SPREAD';
/** The others mark imports, and recordings too old to pass for a feed. */
export const LIVE_TIME_SOURCES: readonly TimeSource[] = ['INFERRED_ZONE', 'RECORD_TIMESTAMP'];

export type PositionSource = 'ADSB' | 'MLAT';

/** What identifies a message: its place in the raw log, and its time, so that a look-up prunes segments. */
export interface MessageKey {
  timeMs: number;
  /** Tells a recreated raw log from the one before it. */
  epoch: string;
  partition: number;
  offset: number;
}

/** What an aircraft reports. Null means unknown, or withheld by a failed check. */
export interface Measurements {
  latitude: number | null;
  longitude: number | null;
  /** Set exactly when there is a position. */
  source: PositionSource | null;
  callsign: string | null;
  squawk: string | null;
  altitudeFt: number | null;
  geometricAltitudeFt: number | null;
  groundSpeedKt: number | null;
  trackDeg: number | null;
  verticalRateFpm: number | null;
  onGround: boolean | null;
  emergency: boolean | null;
}

/** One raw record and what the transform made of it. Flat, because it is also one row of the message table. */
export interface Message extends MessageKey, Measurements {
  topic: string;
  status: MessageStatus;
  timeSource: TimeSource;
  /** The raw record's timestamp, by its sender's clock. */
  recordedAtMs: number;
  /** When the enriched record was written. The log stamps this; the transform leaves it 0. */
  processedAtMs: number;
  receiverId: string;
  receiverLatitude: number | null;
  receiverLongitude: number | null;
  /** Six upper-case hex digits, after `~` for a non-ICAO address. Every accepted message has one. */
  address: string | null;
  transmissionType: number | null;
  alert: boolean | null;
  spi: boolean | null;
  /** Whether the position fits its stream's last few. False without a position. */
  confirmed: boolean;
  /** From the receiver's declared location to the position. */
  rangeKm: number | null;
  bearingDeg: number | null;
  /** The position's H3 cell at resolution 5. */
  h3: string | null;
  /** Bits by `checkBit`. A check passed if it applied and did not fail. */
  appliedChecks: number;
  failedChecks: number;
  /** JSON: an object from each failed check to its reason. */
  checkDetails: string | null;
  /** The record's value as UTF-8 text; of an oversized one, a prefix. Null for a null value. */
  raw: string | null;
  /** The same bytes, only where `raw` cannot give them back. */
  rawBase64: string | null;
  /** JSON: the record's headers in order, as `[key, value or null]` pairs. */
  headers: string;
  transformVersion: string;
  /** What the transform took from its stream's memory, so that this record can be run again alone. */
  recalled: string | null;
}

/** The one order of messages: by time, receiver, partition, offset. */
export function compareMessages(
  a: MessageKey & { receiverId: string },
  b: MessageKey & { receiverId: string },
): number {
  return (
    a.timeMs - b.timeMs ||
    compareText(a.receiverId, b.receiverId) ||
    a.partition - b.partition ||
    a.offset - b.offset ||
    compareText(a.epoch, b.epoch)
  );
}

/** By UTF-16 code unit, so that no locale changes an answer. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
