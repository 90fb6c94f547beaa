import { FIELD, type SbsLine } from './sbs-line.js';

/** A transmission is what an aircraft sent. A notice is BaseStation's own bookkeeping. */
export type LineKind = 'transmission' | 'notice' | 'blank' | 'malformed';

export const TRANSMISSION_FIELD_COUNT = 22;
/** mlat-client's extended format adds a receiver count, an unused field and an error estimate. */
const EXTENDED_FIELD_COUNT = 25;
/** Some kinds of notice add one more, for a callsign or a status. */
const NOTICE_FIELD_COUNT = 10;
const NOTICES = new Set(['SEL', 'ID', 'AIR', 'STA', 'CLK']);

export function lineKind(line: SbsLine): LineKind {
  if (line.text === '') return 'blank';
  if (findSyntaxError(line) !== null) return 'malformed';
  return line.text.startsWith('M') ? 'transmission' : 'notice';
}

/** Why a line that is not blank is malformed, as a clause; null if it is well-formed. */
export function findSyntaxError(line: SbsLine): string | null {
  if (line.text.startsWith('MSG,')) return findTransmissionError(line, TRANSMISSION_FIELD_COUNT);
  if (line.text.startsWith('MLAT,')) return findTransmissionError(line, EXTENDED_FIELD_COUNT);
  if (NOTICES.has(line.string(FIELD.kind)))
    return findFieldCountError(line, NOTICE_FIELD_COUNT, NOTICE_FIELD_COUNT + 1);
  return `its first comma-separated field is not one of MSG, MLAT, ${[...NOTICES].join(', ')}`;
}

function findTransmissionError(line: SbsLine, maxFieldCount: number): string | null {
  const fieldCountError = findFieldCountError(line, TRANSMISSION_FIELD_COUNT, maxFieldCount);
  if (fieldCountError !== null) return fieldCountError;
  const type = line.number(FIELD.transmissionType);
  const isValidType = type !== null && Number.isInteger(type) && type >= 1 && type <= 8;
  return isValidType ? null : 'its second field, the transmission type, is not an integer from 1 to 8';
}

function findFieldCountError(line: SbsLine, minFieldCount: number, maxFieldCount: number): string | null {
  if (line.fieldCount < minFieldCount) return `it has ${line.fieldCount} fields, and needs ${minFieldCount}`;
  if (isEmptyFrom(line, maxFieldCount)) return null;
  return `it has ${line.fieldCount} fields, with a value after field ${maxFieldCount}, as when two lines are joined or numbers have decimal commas`;
}

function isEmptyFrom(line: SbsLine, first: number): boolean {
  for (let field = first; field < line.fieldCount; field++) if (!line.isEmpty(field)) return false;
  return true;
}
