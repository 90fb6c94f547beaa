import { MESSAGE_FIELDS } from '../../model/message-fields.js';
import type { Message } from '../../model/message.js';
import { HOUR_MS, MINUTE_MS } from '../../model/period.js';
import { bounds, dimensions } from './columns.js';
import type { Condition, Input, Metric, Table } from './table.js';

export const SUMMARY_BUCKET_MS = 10 * MINUTE_MS;
export const COVERAGE_BUCKET_MS = HOUR_MS;
export const SECTOR_DEG = 5;
export const ALTITUDE_BAND_FT = 5000;

const ACCEPTED: Condition = { field: 'status', is: 'ACCEPTED' };
const CONFIRMED: Condition = { field: 'confirmed', is: true };
const HAS_POSITION: Condition = { field: 'latitude' };
const HAS_ALTITUDE: Condition = { field: 'altitudeFt' };

/** How long after its own time a message was written to the enriched log. Negative for a clock that runs ahead. */
const DELAY_MS: Input = {
  expression: '"kafka.timestamp" - "__time"',
  type: 'long',
  fields: ['processedAtMs', 'timeMs'],
};

/** With the partition as a key, this tells how far a roll-up has read the log. */
const LAST_PROCESSED: Metric = { name: 'last_processed', aggregate: 'max', input: 'processedAtMs' };

/** Receiver first and aircraft second: Druid sorts and compresses rows in this order. */
const FIELDS = new Set(['receiverId', 'address', ...Object.keys(MESSAGE_FIELDS)] as (keyof Message)[]);

/** One row for each raw record. */
export const MESSAGES: Table = {
  id: 'messages',
  bucketMs: null,
  only: null,
  dimensions: dimensions(...[...FIELDS].filter((field) => field !== 'timeMs')),
  metrics: [],
};

/** Who heard which aircraft, and when. */
export const PRESENCE: Table = {
  id: 'presence',
  bucketMs: SUMMARY_BUCKET_MS,
  only: ACCEPTED,
  dimensions: dimensions('receiverId', 'address', 'callsign', 'onGround', 'partition'),
  metrics: [
    { name: 'message_count', aggregate: 'count' },
    { name: 'position_count', aggregate: 'count', only: HAS_POSITION },
    ...bounds('first_time', 'last_time', 'timeMs'),
    ...bounds('min_altitude', 'max_altitude', 'altitudeFt'),
    // The box holds every position, so that it misses no candidate. The ends are confirmed, so that they are no ghosts.
    ...bounds('min_latitude', 'max_latitude', 'latitude'),
    ...bounds('min_longitude', 'max_longitude', 'longitude'),
    ...ends('position', CONFIRMED, { latitude: 'latitude', longitude: 'longitude' }),
    ...ends('altitude', HAS_ALTITUDE, { altitude: 'altitudeFt' }),
    LAST_PROCESSED,
  ],
};

/** What each receiver sent, of every status. It also turns an offset into a time range. */
export const INTAKE: Table = {
  id: 'intake',
  bucketMs: SUMMARY_BUCKET_MS,
  only: null,
  dimensions: dimensions(
    'receiverId',
    'status',
    'failedChecks',
    'timeSource',
    'receiverLatitude',
    'receiverLongitude',
    'topic',
    'epoch',
    'partition',
    'transformVersion',
  ),
  metrics: [
    { name: 'message_count', aggregate: 'count' },
    { name: 'position_count', aggregate: 'count', only: HAS_POSITION },
    ...bounds('first_offset', 'last_offset', 'offset'),
    ...bounds('first_recorded', 'last_recorded', 'recordedAtMs'),
    ...bounds('first_time', 'last_time', 'timeMs'),
    ...bounds('min_delay', 'max_delay', DELAY_MS),
    ...bounds('first_processed', 'last_processed', 'processedAtMs'),
    { name: 'last_confirmed_processed', aggregate: 'max', input: 'processedAtMs', only: CONFIRMED },
  ],
};

/** How far each receiver hears. The sector and the range are null where it declared no location. */
export const RANGE: Table = {
  id: 'range',
  bucketMs: COVERAGE_BUCKET_MS,
  only: CONFIRMED,
  dimensions: [
    ...dimensions('receiverId', 'receiverLatitude', 'receiverLongitude'),
    { name: 'bearing_sector', input: floored('bearingDeg', SECTOR_DEG) },
    { name: 'altitude_band', input: floored('altitudeFt', ALTITUDE_BAND_FT) },
    ...dimensions('partition'),
  ],
  metrics: [
    { name: 'position_count', aggregate: 'count' },
    { name: 'max_range_km', aggregate: 'max', input: 'rangeKm' },
    LAST_PROCESSED,
  ],
};

/** Where each receiver hears. */
export const CELLS: Table = {
  id: 'cells',
  bucketMs: COVERAGE_BUCKET_MS,
  only: CONFIRMED,
  dimensions: dimensions('receiverId', 'h3', 'partition'),
  metrics: [
    { name: 'position_count', aggregate: 'count' },
    { name: 'min_altitude', aggregate: 'min', input: 'altitudeFt' },
    LAST_PROCESSED,
  ],
};

export const ROLL_UPS: readonly Table[] = [PRESENCE, INTAKE, RANGE, CELLS];
export const TABLES: readonly Table[] = [MESSAGES, ...ROLL_UPS];

/** The roll-ups are named after the message table. */
export function tableName(table: Table, messageTable: string): string {
  return table === MESSAGES ? messageTable : `${messageTable}-${table.id}`;
}

/** The first and the last of some values, with the times of both. */
function ends(subject: string, only: Condition, inputs: Record<string, Input>): Metric[] {
  const values = (['first', 'last'] as const).flatMap((aggregate) =>
    Object.entries(inputs).map(([name, input]) => {
      return { name: `${aggregate}_${name}`, aggregate, input, only, timeColumn: `${aggregate}_${subject}_time` };
    }),
  );
  return [...bounds(`first_${subject}_time`, `last_${subject}_time`, 'timeMs', only), ...values];
}

function floored(field: keyof Message, step: number): Input {
  return { expression: `floor("${MESSAGE_FIELDS[field].name}" / ${step}.0) * ${step}`, type: 'long', fields: [field] };
}
