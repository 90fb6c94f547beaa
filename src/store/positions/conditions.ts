import type { Area } from '../../model/area.js';
import { FIELD_RULES, type ValueField } from '../../model/fusion/fields.js';
import { column } from '../fragments.js';
import { or, sql, type Sql, verbatim } from '../sql.js';

export const IS_ACCEPTED = sql`${column('status')} = 'ACCEPTED'`;
export const HOLDS_POSITION = sql`${column('latitude')} IS NOT NULL`;
export const DECLARES_EMERGENCY = sql`${column('emergency')} = 1`;

export function holds(field: ValueField): Sql {
  return sql`${column(FIELD_RULES[field].property)} IS NOT NULL`;
}

export function callsignStartsWith(prefix: string): Sql {
  // Druid can evaluate an empty substring to NULL.
  if (prefix === '') return holds('CALLSIGN');
  return sql`SUBSTRING(${column('callsign')}, 1, ${verbatim(prefix.length)}) = ${prefix}`;
}

/** True of every position in the area, and of some around it. */
export function isNear(area: Area): Sql {
  return or(
    ...area.bounds.map(
      ({ south, west, north, east }) => sql`
        ${column('latitude')} >= ${south} AND ${column('latitude')} <= ${north}
        AND ${column('longitude')} >= ${west} AND ${column('longitude')} <= ${east}`,
    ),
  );
}

/** The address with an instant, as `keyOf` spells it. One list of these stands for more OR terms than Druid can plan. */
export function keyColumn(timeMs: Sql): Sql {
  return sql`CONCAT(${column('address')}, ':', CAST(${timeMs} AS VARCHAR))`;
}

export function keyOf(address: string, timeMs: number): string {
  return `${address}:${timeMs}`;
}
