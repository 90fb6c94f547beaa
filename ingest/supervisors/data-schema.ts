import { FORMAT_FIELD } from '../../src/log/enriched-record.js';
import { FORMAT_VERSION, MESSAGE_FIELDS } from '../../src/model/message-fields.js';
import { TIME_BLOCK } from '../../src/store/druid/time-block.js';
import { columnName, typeOf } from '../../src/store/tables/columns.js';
import type { Condition, Dimension, Input, Metric, Table } from '../../src/store/tables/table.js';
import { COVERAGE_BUCKET_MS, SUMMARY_BUCKET_MS } from '../../src/store/tables/tables.js';

/** For people who query Druid directly. Contrail reads the receiver from the record's value. */
const HEADER_COLUMNS = ['ClientID', 'ReceiverLat', 'ReceiverLon', 'ClientTimezone'].map((key) => `kafka.header.${key}`);
/** Nothing filters on these, and most have a value for each row: an index would only double them. */
const UNINDEXED = new Set((['raw', 'rawBase64', 'headers', 'checkDetails', 'recalled'] as const).map(columnName));

const GRANULARITIES = new Map<number | null, unknown>([
  [null, { type: 'none' }],
  [SUMMARY_BUCKET_MS, 'TEN_MINUTE'],
  [COVERAGE_BUCKET_MS, 'HOUR'],
]);
const AGGREGATORS = { min: 'Min', max: 'Max', first: 'First', last: 'Last' };

/** A table's declaration as Druid's `dataSchema`. */
export function dataSchema(table: Table, dataSource: string): object {
  const isMessages = table.bucketMs === null;
  const extras = isMessages ? [...HEADER_COLUMNS, TIME_BLOCK.name].map((name) => ({ type: 'string', name })) : [];
  const ours = { type: 'equals', column: FORMAT_FIELD, matchValueType: 'LONG', matchValue: FORMAT_VERSION };
  return {
    dataSource,
    timestampSpec: { column: MESSAGE_FIELDS.timeMs.name, format: 'millis' },
    transformSpec: {
      filter: table.only ? { type: 'and', fields: [ours, filter(table.only)] } : ours,
      transforms: [
        ...[...table.dimensions, ...table.metrics].flatMap(transform),
        ...(isMessages ? [{ type: 'expression', ...TIME_BLOCK }] : []),
      ],
    },
    dimensionsSpec: { dimensions: [...table.dimensions.map(dimension), ...extras] },
    metricsSpec: table.metrics.map(aggregator),
    granularitySpec: {
      // Each new time chunk opens a segment, one after another, so the small tables take long ones.
      segmentGranularity: isMessages ? 'DAY' : 'MONTH',
      queryGranularity: GRANULARITIES.get(table.bucketMs),
      rollup: !isMessages,
    },
  };
}

function dimension({ name, input }: Dimension): object {
  const type = typeOf(input);
  return type === 'string'
    ? { type, name, createBitmapIndex: !UNINDEXED.has(name) }
    : { type: numberType(input), name };
}

/** An expression is computed under the name of the column that takes it. */
function transform(column: Dimension | Metric): object[] {
  if (!('input' in column) || typeof column.input === 'string') return [];
  return [{ type: 'expression', name: column.name, expression: column.input.expression }];
}

function aggregator(metric: Metric): object {
  const { name } = metric;
  const plain =
    metric.aggregate === 'count'
      ? { type: 'count', name }
      : {
          type: numberType(metric.input) + AGGREGATORS[metric.aggregate],
          name,
          fieldName: typeof metric.input === 'string' ? columnName(metric.input) : name,
        };
  return metric.only ? { type: 'filtered', name, filter: filter(metric.only), aggregator: plain } : plain;
}

function filter({ field, is }: Condition): object {
  const column = columnName(field);
  if (is === undefined) return { type: 'not', field: { type: 'null', column } };
  // Comparing JSON's true with the long 1 would throw every row away, and the supervisor would stay healthy.
  if (is === true) return { type: 'expression', expression: column };
  return { type: 'equals', column, matchValueType: 'STRING', matchValue: is };
}

/** Never `float`, whose 32 bits would round coordinates. */
function numberType(input: Input): string {
  return typeOf(input) === 'double' ? 'double' : 'long';
}
