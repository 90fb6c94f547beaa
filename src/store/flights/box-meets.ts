import type { Area } from '../../model/area.js';
import { or, type Sql, sql } from '../sql.js';

/** Whether the box of a Presence row's positions meets an area's bounds. */
export function boxMeets({ bounds }: Area): Sql {
  return or(
    ...bounds.map(
      ({ south, west, north, east }) =>
        sql`max_latitude >= ${south} AND min_latitude <= ${north}
          AND max_longitude >= ${west} AND min_longitude <= ${east}`,
    ),
  );
}
