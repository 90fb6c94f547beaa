import type { RawRecord } from '../../src/log/raw-record.js';
import type { Message } from '../../src/model/message.js';
import { isPlausible } from '../time/wall-time.js';
import type { Declared } from './read-headers.js';

/** Thirty times the longest real line. Of a longer one, this much is kept. */
export const MAX_LINE_BYTES = 4096;

/** A record's lineage, before anything is read from its line. */
export function blankMessage(record: RawRecord, declared: Declared, transformVersion: string): Message {
  const { value, timestampMs } = record;
  const raw = value && value.toString('utf8', 0, MAX_LINE_BYTES);
  const settled = isPlausible(declared.settledMs, timestampMs);
  return {
    timeMs: settled ? declared.settledMs : timestampMs,
    timeSource: !settled ? 'RECORD_TIMESTAMP' : declared.spread ? 'SPREAD' : 'DECLARED_ZONE',
    status: 'REJECTED',
    address: null,
    receiverId: declared.receiverId,
    receiverLatitude: declared.location?.latitude ?? null,
    receiverLongitude: declared.location?.longitude ?? null,
    transmissionType: null,
    callsign: null,
    altitudeFt: null,
    geometricAltitudeFt: null,
    groundSpeedKt: null,
    trackDeg: null,
    latitude: null,
    longitude: null,
    source: null,
    verticalRateFpm: null,
    squawk: null,
    alert: null,
    emergency: null,
    spi: null,
    onGround: null,
    confirmed: false,
    rangeKm: null,
    bearingDeg: null,
    h3: null,
    appliedChecks: 0,
    failedChecks: 0,
    checkDetails: null,
    raw,
    rawBase64: value && raw?.includes('\uFFFD') ? value.toString('base64', 0, MAX_LINE_BYTES) : null,
    headers: declared.json,
    topic: record.topic,
    epoch: record.epoch,
    partition: record.partition,
    offset: record.offset,
    recordedAtMs: timestampMs,
    processedAtMs: 0,
    transformVersion,
    recalled: null,
  };
}
