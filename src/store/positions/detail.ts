import type { AircraftFilter } from '../../model/aircraft-filter.js';
import { FIELD_RULES, VALUE_FIELDS, type ValueField } from '../../model/fusion/fields.js';
import type { Reading } from '../../model/report.js';

/** How much of a report is needed beyond its place and time. What is left out is unknown, and is not read from the store. */
export interface Detail {
  fields: readonly ValueField[];
  /** Whether its receptions and sources must identify their messages. */
  withKeys: boolean;
  withSource?: boolean;
}

export function mergeDetails(details: readonly Detail[]): Detail {
  const wanted = new Set(details.flatMap((detail) => detail.fields));
  if (wanted.has('EMERGENCY')) wanted.add('SQUAWK');
  return {
    fields: VALUE_FIELDS.filter((field) => wanted.has(field)),
    withKeys: details.some((detail) => detail.withKeys),
    withSource: details.some((detail) => detail.withSource),
  };
}

export function detailToMatch(filter: AircraftFilter): Detail {
  const fields: ValueField[] = [];
  if (filter.callsignPrefix !== undefined) fields.push('CALLSIGN');
  if (filter.squawks !== undefined) fields.push('SQUAWK');
  if ((filter.minAltitudeFt ?? filter.maxAltitudeFt) !== undefined) fields.push('ALTITUDE', 'GEOMETRIC_ALTITUDE');
  if (filter.onGround !== undefined) fields.push('ON_GROUND');
  if (filter.emergency !== undefined) fields.push('EMERGENCY');
  return { fields, withKeys: false };
}

/** What fusion reads of a message for these fields, besides its position. */
export function valueColumns({ fields, withKeys }: Detail): (keyof Reading)[] {
  const columns: (keyof Reading)[] = ['timeMs', 'receiverId', 'partition', 'offset'];
  if (withKeys) columns.push('epoch');
  // An altitude beside a position shows the aircraft to be airborne.
  if (fields.includes('ON_GROUND')) columns.push('latitude', 'altitudeFt', 'geometricAltitudeFt');
  // A squawk that declares an emergency needs confirmation.
  if (fields.includes('SQUAWK') && !fields.includes('EMERGENCY')) columns.push('emergency');
  return [...columns, ...fields.map((field) => FIELD_RULES[field].property)];
}

export function positionColumns(detail: Detail): (keyof Reading)[] {
  return [...valueColumns(detail), 'latitude', 'longitude', ...(detail.withSource ? (['source'] as const) : [])];
}
