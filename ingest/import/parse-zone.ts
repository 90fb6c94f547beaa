import { zoneOffsetMs } from '../time/zone-offset.js';

/**
 * Temporal's id for an IANA name, UTC or an offset. Null for an abbreviation: to the zone database, BST is Bangladesh
 * and EST has no summer.
 */
export function parseZone(name: string): string | null {
  if (/^(UTC|GMT|Z)$|^(UTC)?[+-]/i.test(name)) {
    const offsetMs = zoneOffsetMs(name);
    if (offsetMs === null) return null;
    const size = new Temporal.PlainTime().add({ milliseconds: Math.abs(offsetMs) });
    return `${offsetMs < 0 ? '-' : '+'}${size.toString({ smallestUnit: 'minute' })}`;
  }
  if (/^[a-z]{3,4}$|^[^a-z]/i.test(name)) return null;
  try {
    return new Temporal.ZonedDateTime(0n, name).timeZoneId;
  } catch {
    return null;
  }
}
