import { SECOND_MS } from '../../model/period.js';
import type { Dialect } from '../dialect.js';
import { sql, verbatim } from '../sql.js';
import { tableName } from '../tables/tables.js';
import { inTimeBlocks } from './time-block.js';

export function druidDialect(messageTable: string): Dialect {
  return {
    tableName: (table) => tableName(table, messageTable),
    timeMs: sql`TIMESTAMP_TO_MILLIS(__time)`,
    instant: (timeMs) => sql`${new Date(timeMs)}`,
    seek: inTimeBlocks,
    floorTime: (stepMs) => verbatim(`TIMESTAMP_TO_MILLIS(TIME_FLOOR(__time, 'PT${stepMs / SECOND_MS}S'))`),
    oneOf: (value, values) => sql`SCALAR_IN_ARRAY(${value}, ${values})`,
    divide: (dividend, divisor) => sql`DIV(${dividend}, ${divisor})`,
    bitAnd: (a, b) => sql`BITWISE_AND(${a}, ${b})`,
    // Such a metric holds its own time.
    first: (metric) => sql`EARLIEST(${metric})`,
    last: (metric) => sql`LATEST(${metric})`,
  };
}
