import type { Area } from './area.js';
import type { Point } from './geometry.js';
import type { Report } from './report.js';

/** A report must meet every condition that is present. An empty set matches nothing. */
export interface AircraftFilter {
  area?: Area;
  addresses?: ReadonlySet<string>;
  /** In upper case. */
  callsignPrefix?: string;
  squawks?: ReadonlySet<string>;
  minAltitudeFt?: number;
  maxAltitudeFt?: number;
  onGround?: boolean;
  emergency?: boolean;
  receiverIds?: ReadonlySet<string>;
}

/** The one meaning of a filter, live and past. An unknown value meets no condition, but an unknown flag counts as false. */
export function matchesFilter(report: Report, filter: AircraftFilter): boolean {
  const { area, addresses, callsignPrefix, squawks, minAltitudeFt, maxAltitudeFt, onGround, emergency, receiverIds } =
    filter;
  const altitudeFt = report.altitudeFt ?? report.geometricAltitudeFt;
  return (
    (area === undefined || (isLocated(report) && area.contains(report))) &&
    (addresses === undefined || addresses.has(report.address)) &&
    (callsignPrefix === undefined || (report.callsign?.startsWith(callsignPrefix) ?? false)) &&
    (squawks === undefined || (report.squawk !== null && squawks.has(report.squawk))) &&
    (minAltitudeFt === undefined || (altitudeFt !== null && altitudeFt >= minAltitudeFt)) &&
    (maxAltitudeFt === undefined || (altitudeFt !== null && altitudeFt <= maxAltitudeFt)) &&
    (onGround === undefined || onGround === (report.onGround ?? false)) &&
    (emergency === undefined || emergency === (report.emergency ?? false)) &&
    (receiverIds === undefined || report.receiverIds.some((id) => receiverIds.has(id)))
  );
}

/** True only if `matchesFilter` gives the same result for two reports of one aircraft, whatever the filter. */
export function hasSameFilterValues(a: Report, b: Report): boolean {
  return (
    a.latitude === b.latitude &&
    a.longitude === b.longitude &&
    a.callsign === b.callsign &&
    a.squawk === b.squawk &&
    a.altitudeFt === b.altitudeFt &&
    a.geometricAltitudeFt === b.geometricAltitudeFt &&
    a.onGround === b.onGround &&
    a.emergency === b.emergency &&
    // Live states share the array until its content changes.
    a.receiverIds === b.receiverIds
  );
}

export function isLocated<Located extends { latitude: number | null }>(value: Located): value is Located & Point {
  return value.latitude !== null;
}
