import type { FieldType } from '../../model/message-fields.js';
import { quoted } from '../sql.js';
import { columnName, columnsOf, TIME_COLUMN } from '../tables/columns.js';
import type { Condition, Input, Metric, Table } from '../tables/table.js';
import { MESSAGES } from '../tables/tables.js';

/** Booleans are numbers, as in Druid, so that one query gives the same rows on both. */
const TYPES: Record<FieldType, string> = { string: 'VARCHAR', long: 'BIGINT', double: 'DOUBLE', boolean: 'TINYINT' };

export function createStatement(table: Table): string {
  const columns = columnsOf(table).map(({ name, type }) => `${quoted(name)} ${TYPES[type]}`);
  return `CREATE TABLE IF NOT EXISTS ${quoted(table.id)} (${columns.join(', ')})`;
}

/** Appends a roll-up's partial rows for the messages from offset $1 on. */
export function rollUpStatement(table: Table): string {
  const keys = [`__time - __time % ${table.bucketMs}`, ...table.dimensions.map(({ input }) => value(input))];
  return `
    INSERT INTO ${quoted(table.id)}
    SELECT ${[...keys, ...table.metrics.map(aggregate)].join(', ')}
    FROM ${quoted(MESSAGES.id)}
    WHERE raw_offset >= $1 AND ${holds(table.only)}
    GROUP BY ALL`;
}

/** Replaces the partial rows that were appended since `sinceMs` by one for each key. To be run in a transaction. */
export function mergeStatements(table: Table, sinceMs: number): string {
  const keys = [TIME_COLUMN, ...table.dimensions.map(({ name }) => name)].map(quoted);
  const recent = `${quoted(table.id)} WHERE last_processed >= ${sinceMs}`;
  return `
    CREATE TEMP TABLE merged AS SELECT ${[...keys, ...table.metrics.map(merge)].join(', ')} FROM ${recent} GROUP BY ALL;
    DELETE FROM ${recent};
    INSERT INTO ${quoted(table.id)} SELECT * FROM merged ORDER BY __time;
    DROP TABLE merged`;
}

function aggregate(metric: Metric): string {
  const input = metric.aggregate === 'count' ? '1' : value(metric.input);
  // Each of these aggregates skips nulls, which costs less than a FILTER clause.
  const taken = metric.only ? `CASE WHEN ${holds(metric.only)} THEN ${input} END` : input;
  return 'timeColumn' in metric
    ? `${endFunction(metric.aggregate)}(${taken}, __time)`
    : `${metric.aggregate}(${taken})`;
}

function merge(metric: Metric): string {
  const name = quoted(metric.name);
  if ('timeColumn' in metric) return `${endFunction(metric.aggregate)}(${name}, ${quoted(metric.timeColumn)})`;
  return `${metric.aggregate === 'count' ? 'sum' : metric.aggregate}(${name})`;
}

function endFunction(end: 'first' | 'last'): string {
  return end === 'first' ? 'arg_min' : 'arg_max';
}

function value(input: Input): string {
  return typeof input === 'string' ? quoted(columnName(input)) : input.expression;
}

function holds(condition: Condition | null): string {
  if (!condition) return 'TRUE';
  const { field, is } = condition;
  return `${value(field)} ${is === undefined ? 'IS NOT NULL' : is === true ? '= 1' : `= '${is}'`}`;
}
