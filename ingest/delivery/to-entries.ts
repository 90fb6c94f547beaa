import type { RawEntry, RawHeader } from '../../src/log/raw-record.js';
import { SETTLED_TIME_HEADER, SPREAD_TIME_HEADER } from '../header-names.js';
import { rawEntry, textHeader } from '../raw-entry.js';
import type { Line } from './batch.js';

export function toEntries(lines: readonly Line[], headers: readonly RawHeader[]): RawEntry[] {
  return lines.map(({ bytes, readAtMs, timeMs, spread }) => {
    if (timeMs === null) return rawEntry(bytes, headers, readAtMs);
    const time = textHeader(spread ? SPREAD_TIME_HEADER : SETTLED_TIME_HEADER, String(timeMs));
    return rawEntry(bytes, [...headers, time], readAtMs);
  });
}
