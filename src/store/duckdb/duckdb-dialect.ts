import type { Dialect } from '../dialect.js';
import { sql, verbatim } from '../sql.js';

/** `__time` is a BIGINT of milliseconds here, so no time zone can reach it. */
export const DUCKDB_DIALECT: Dialect = {
  tableName: (table) => table.id,
  timeMs: sql`__time`,
  instant: (timeMs) => sql`${timeMs}`,
  seek: () => sql`TRUE`,
  floorTime: (stepMs) => verbatim(`(__time - __time % ${stepMs})`),
  // A hash join, where list_contains would search the list for each row.
  oneOf: (value, values) => sql`${value} IN (SELECT unnest(${values}))`,
  divide: (dividend, divisor) => sql`((${dividend}) // ${divisor})`,
  bitAnd: (a, b) => sql`((${a}) & ${b})`,
  first: (metric, timeMs) => sql`arg_min(${metric}, ${timeMs})`,
  last: (metric, timeMs) => sql`arg_max(${metric}, ${timeMs})`,
};
