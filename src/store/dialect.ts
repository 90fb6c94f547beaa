import type { Period } from '../model/period.js';
import type { Sql } from './sql.js';
import type { Table } from './tables/table.js';

/** What Druid and DuckDB spell differently. Queries reach it through `fragments.ts`. */
export interface Dialect {
  tableName(table: Table): string;
  /** `__time` in milliseconds. */
  readonly timeMs: Sql;
  /** A value to compare `__time` with. */
  instant(timeMs: number): Sql;
  /** True of every message of the period. It only helps the store to find them. */
  seek(period: Period): Sql;
  floorTime(stepMs: number): Sql;
  /** `values` is not empty. */
  oneOf(value: Sql, values: readonly string[] | readonly number[]): Sql;
  divide(dividend: Sql, divisor: Sql): Sql;
  bitAnd(a: Sql, b: Sql): Sql;
  first(metric: Sql, timeMs: Sql): Sql;
  last(metric: Sql, timeMs: Sql): Sql;
}
