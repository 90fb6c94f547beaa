import { getNullableType, type GraphQLField, isListType } from 'graphql';
import { SECOND_MS } from '../../model/period.js';

/** What a field costs. The unit is one value in the answer. */
export interface Price {
  each: number;
  perHourScanned: number;
  /** How long its list is taken to be, given what bounds it. Null if it is not a list. */
  length: ((bounds: Bounds) => number) | null;
}

/** What the arguments of a field, or of the page or track that it belongs to, say about the size of its answer. */
export interface Bounds {
  count: number | null;
  spanMs: number | null;
  intervalMs: number | null;
}

/** Reading an hour of the whole network, against an hour of one aircraft, airport or receiver. */
const NETWORK_HOUR = 200;
const SUBJECT_HOUR = 10;
/** The first may go through the whole sky, however little of it is asked for. The others read the raw log. */
const DEAR_FIELDS: Record<string, number> = {
  'Query.airspace': 250_000,
  'Message.verify': 1000,
  'Query.ledger': 1_000_000,
};
/** Every aircraft or position is tested against every edge. */
const POLYGON_CORNER = 10_000;
/** Of any other list in an argument, which is checked and made a set wherever it is used. */
const LISTED_VALUE = 100;

/** Typical of a track over the time that it is asked for, most of which the aircraft is out of range. */
const TRACK_STEP_MS = 10 * SECOND_MS;
const TRACK_LENGTH = 1000;
/** Of a list that no argument bounds: receptions, headers, checks and the like. */
const SHORT_LIST = 10;

const buckets = ({ spanMs, intervalMs }: Bounds): number => (spanMs && intervalMs ? Math.ceil(spanMs / intervalMs) : 1);

const LENGTHS: Record<string, Price['length']> = {
  'Track.positions': ({ count, spanMs }) =>
    Math.min(count ?? Infinity, Math.ceil((spanMs ?? Infinity) / TRACK_STEP_MS), TRACK_LENGTH),
  'Track.gaps': () => SHORT_LIST,
  'Query.traffic': buckets,
  'Receiver.traffic': buckets,
  'Coverage.cells': () => 10_000,
  '__Schema.types': () => 200,
  '__Type.fields': () => 30,
};

/** What the lists in a field's arguments add to its cost. */
export function valuesCost(values: object): number {
  let cost = 0;
  for (const name in values) {
    const value = values[name as keyof object] as unknown;
    if (Array.isArray(value)) cost += value.length * (name === 'polygon' ? POLYGON_CORNER : LISTED_VALUE);
    else if (typeof value === 'object' && value !== null) cost += valuesCost(value);
  }
  return cost;
}

export function priceOf(coordinate: string, { type }: GraphQLField<unknown, unknown>): Price {
  return {
    each: DEAR_FIELDS[coordinate] ?? 1,
    perHourScanned: coordinate.startsWith('Query.') ? NETWORK_HOUR : SUBJECT_HOUR,
    length: isListType(getNullableType(type)) ? (LENGTHS[coordinate] ?? (({ count }) => count ?? SHORT_LIST)) : null,
  };
}
