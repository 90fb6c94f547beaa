import { HOUR_MS, MINUTE_MS, SECOND_MS } from '../../src/model/period.js';
import type { SbsLine } from './sbs-line.js';

const DATE = /^(\d{4})[/-](\d\d?)[/-](\d\d?)$/;
const ZERO = 0x30;

/** Nearly every line has the date of the one before it. */
let lastDate = { text: '1970/01/01', ms: 0 };

/**
 * The date in `field` and the time of day after it, as the milliseconds that they would be in UTC: a line carries no
 * zone. Null if both are empty, NaN if they are no moment.
 */
export function readStamp(line: SbsLine, field: number): number | null {
  if (line.isEmpty(field) && line.isEmpty(field + 1)) return null;
  const date = line.string(field);
  if (date !== lastDate.text) lastDate = { text: date, ms: midnightMs(date) };
  return lastDate.ms + timeOfDayMs(line.text, line.start(field + 1), line.end(field + 1));
}

function midnightMs(text: string): number {
  const [, year, month, day] = (DATE.exec(text) ?? []).map(Number);
  const date = new Date(Date.UTC(year, month - 1, day));
  return date.getUTCFullYear() === year && date.getUTCMonth() === month - 1 ? date.getTime() : NaN;
}

function timeOfDayMs(text: string, start: number, end: number): number {
  const colon = text[start + 1] === ':' ? start + 1 : start + 2;
  const point = colon + 6;
  if (point > end || text[colon] !== ':' || text[colon + 3] !== ':') return NaN;
  const hours = digits(text, start, colon);
  const minutes = digits(text, colon + 1, colon + 3);
  const seconds = digits(text, colon + 4, point);
  if (hours > 23 || minutes > 59 || seconds > 60) return NaN;
  return hours * HOUR_MS + minutes * MINUTE_MS + seconds * SECOND_MS + (point < end ? fractionMs(text, point, end) : 0);
}

function fractionMs(text: string, point: number, end: number): number {
  if (text[point] !== '.') return NaN;
  const digitCount = end - point - 1;
  const fraction = digits(text, point + 1, end);
  // mlat-client rounds the milliseconds without carrying, and so writes 59.9996 as 59.1000.
  if (digitCount === 3 || (digitCount === 4 && fraction === 1000)) return fraction;
  return digitCount > 9 ? NaN : Math.floor((fraction * 1000) / 10 ** digitCount);
}

function digits(text: string, start: number, end: number): number {
  let value = 0;
  for (let at = start; at < end; at++) {
    const digit = text.charCodeAt(at) - ZERO;
    if (digit < 0 || digit > 9) return NaN;
    value = value * 10 + digit;
  }
  return value;
}
