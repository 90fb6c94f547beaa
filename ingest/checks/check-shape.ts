import type { Message } from '../../src/model/message.js';
import { findSyntaxError, type LineKind, TRANSMISSION_FIELD_COUNT } from '../sbs/line-kind.js';
import { FIELD, type SbsLine } from '../sbs/sbs-line.js';
import { NOT_APPLICABLE, PASSED, type Verdict } from './verdict.js';

/** Whether this is an SBS line at all. Its flags have no check of their own, so they are read here. */
export function checkShape(line: SbsLine, kind: LineKind, message: Message): Verdict {
  if (kind === 'blank') return NOT_APPLICABLE;
  if (kind === 'notice') return PASSED;
  if (kind === 'malformed') {
    if (!line.isStrict) return `Not an SBS line: ${findSyntaxError(line)}.`;
    // Rows of transform version 1 store this text, and `verify` compares it.
    return `Not an SBS line: it needs MSG or MLAT, a type from 1 to 8, and ${TRANSMISSION_FIELD_COUNT} fields in all (it has ${line.fieldCount}).`;
  }
  message.transmissionType = line.number(FIELD.transmissionType);
  const multilaterated = isMultilaterated(line);
  const alert = multilaterated ? null : flag(line, FIELD.alert);
  const emergency = multilaterated ? null : flag(line, FIELD.emergency);
  const spi = flag(line, FIELD.spi);
  const onGround = flag(line, FIELD.onGround);
  message.alert = alert ?? null;
  message.emergency = emergency ?? null;
  message.spi = spi ?? null;
  message.onGround = onGround ?? null;
  const malformed = alert === undefined || emergency === undefined || spi === undefined || onGround === undefined;
  return malformed ? 'A flag is not -1, 0 or 1.' : PASSED;
}

/** readsb passes an MLAT result on as `MSG,3`, with a receiver count for the alert and an error estimate for the emergency. */
export function isMultilaterated(line: SbsLine): boolean {
  if (line.text.startsWith('MLAT')) return true;
  if (line.isEmpty(FIELD.latitude)) return false;
  return (line.number(FIELD.alert) ?? 0) > 1 || (line.number(FIELD.emergency) ?? 0) > 1;
}

/** Undefined if it is malformed. */
function flag(line: SbsLine, field: number): boolean | null | undefined {
  const value = line.number(field);
  if (value === null) return null;
  return value === 0 ? false : value === -1 || value === 1 ? true : undefined;
}
