import { createHash } from 'node:crypto';
import { latLngToCell } from 'h3-js';
import type { RawRecord } from '../../src/log/raw-record.js';
import { type Check, checkBit } from '../../src/model/check.js';
import { bearingDeg, distanceKm, type Point } from '../../src/model/geometry.js';
import type { Message } from '../../src/model/message.js';
import { checkAddress } from '../checks/check-address.js';
import { checkAltitude } from '../checks/check-altitude.js';
import { checkCallsign } from '../checks/check-callsign.js';
import { checkContinuity } from '../checks/check-continuity.js';
import { checkCoordinates } from '../checks/check-coordinates.js';
import { checkShape } from '../checks/check-shape.js';
import { checkSquawk } from '../checks/check-squawk.js';
import { checkTime } from '../checks/check-time.js';
import { checkVelocity } from '../checks/check-velocity.js';
import { NOT_APPLICABLE, PASSED, type Verdict } from '../checks/verdict.js';
import { lineKind } from '../sbs/line-kind.js';
import { SbsLine } from '../sbs/sbs-line.js';
import { blankMessage, MAX_LINE_BYTES } from './blank-message.js';
import { boundedEnvelope, MAX_ENVELOPE_BYTES } from './bounded-envelope.js';
import { type Declared, readHeaders } from './read-headers.js';
import type { Recall } from './recall.js';
import { STRICT_SYNTAX_VERSION, TRANSFORM_VERSION } from './transform-version.js';

export type OpenRecall = (message: Message) => Recall;

/** Cells of about 250 km²: a receiver covers a few hundred to a thousand. */
const H3_RESOLUTION = 5;

/** Exactly one message for any record. It reads no clock, and knows of other records only through `openRecall`. */
export function transformRecord(record: RawRecord, openRecall: OpenRecall, version = TRANSFORM_VERSION): Message {
  const declared = readHeaders(record.headers);
  const message = blankMessage(record, declared, version);

  if (record.value === null) note(message, 'SHAPE', 'The record has no value.');
  else if (record.value.length > MAX_LINE_BYTES) note(message, 'SHAPE', oversized(record.value));
  else readLine(new SbsLine(message.raw ?? '', version === STRICT_SYNTAX_VERSION), message, declared, openRecall);

  const envelope = boundedEnvelope(record);
  if (envelope !== record) {
    message.headers = readHeaders(envelope.headers).json;
    note(message, 'SHAPE', `The key and headers are over ${MAX_ENVELOPE_BYTES} bytes: prefixes and a hash are kept.`);
  }
  return message;
}

function readLine(line: SbsLine, message: Message, declared: Declared, openRecall: OpenRecall): void {
  const kind = lineKind(line);
  if (kind === 'transmission') note(message, 'ADDRESS', checkAddress(line, message));
  note(message, 'SHAPE', checkShape(line, kind, message));

  message.status = message.address !== null ? 'ACCEPTED' : message.failedChecks ? 'REJECTED' : 'IGNORED';
  if (kind === 'blank' || kind === 'malformed') return;

  const recall = openRecall(message);
  note(message, 'TIME', checkTime(line, message, declared, recall));
  if (message.status === 'ACCEPTED') readMeasurements(line, message, recall);
  message.recalled = recall.notes || null;
  locate(message, declared.location);
}

function readMeasurements(line: SbsLine, message: Message, recall: Recall): void {
  note(message, 'CALLSIGN', checkCallsign(line, message));
  note(message, 'SQUAWK', checkSquawk(line, message));
  note(message, 'ALTITUDE', checkAltitude(line, message, recall));
  note(message, 'VELOCITY', checkVelocity(line, message));
  note(message, 'COORDINATES', checkCoordinates(line, message));
  note(message, 'CONTINUITY', checkContinuity(message, recall));
}

function note(message: Message, check: Check, verdict: Verdict): void {
  if (verdict === NOT_APPLICABLE) return;
  const bit = checkBit(check);
  message.appliedChecks |= bit;
  if (verdict === PASSED) return;
  message.failedChecks |= bit;
  const reasons = JSON.parse(message.checkDetails ?? '{}') as Partial<Record<Check, string>>;
  reasons[check] = reasons[check] ? `${reasons[check]} ${verdict}` : verdict;
  message.checkDetails = JSON.stringify(reasons);
}

function oversized(value: Buffer): string {
  const hash = createHash('sha256').update(value).digest('hex');
  return `The line has ${value.length} bytes, of which the first ${MAX_LINE_BYTES} are kept. Its SHA-256 is ${hash}.`;
}

function locate(message: Message, site: Point | null): void {
  const { latitude, longitude } = message;
  if (latitude === null || longitude === null) return;
  message.h3 = latLngToCell(latitude, longitude, H3_RESOLUTION);
  if (site === null) return;
  // Rounded, so that the last bits of a runtime's trigonometry do not make a rerun differ.
  const position = { latitude, longitude };
  message.rangeKm = Math.round(distanceKm(site, position) * 1000) / 1000;
  message.bearingDeg = (Math.round(bearingDeg(site, position) * 100) / 100) % 360;
}
