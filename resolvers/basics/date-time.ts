import { GraphQLScalarType, Kind } from 'graphql';
import { ContrailError } from '../../src/model/contrail-error.js';
import { parseInstant } from '../../src/model/parse-instant.js';
import { floorTo, MINUTE_MS } from '../../src/model/period.js';

/** Resolvers take and give milliseconds since 1970. */
export const DateTime = new GraphQLScalarType<number, string>({
  name: 'DateTime',
  description: 'An RFC 3339 instant. Input needs an offset or `Z`; output is UTC with milliseconds.',
  specifiedByURL: 'https://scalars.graphql.org/andimarek/date-time',
  serialize: (timeMs) => format(timeMs as number),
  parseValue: parse,
  parseLiteral: (node) => parse(node.kind === Kind.STRING ? node.value : null),
});

/** `toISOString` alone takes a tenth of a long track's time, and neighbours in a list mostly share their minute. */
const latest = { minuteMs: NaN, text: '' };

function format(timeMs: number): string {
  const minuteMs = floorTo(timeMs, MINUTE_MS);
  if (minuteMs !== latest.minuteMs) {
    latest.text = new Date(minuteMs).toISOString().slice(0, -'00.000Z'.length);
    latest.minuteMs = minuteMs;
  }
  const digits = String(Math.floor(timeMs - minuteMs)).padStart(5, '0');
  return `${latest.text}${digits.slice(0, 2)}.${digits.slice(2)}Z`;
}

function parse(value: unknown): number {
  const timeMs = typeof value === 'string' ? parseInstant(value) : null;
  if (timeMs === null) {
    throw new ContrailError('BAD_USER_INPUT', 'A DateTime is RFC 3339 with an offset, such as "2026-07-14T02:06:00Z".');
  }
  return timeMs;
}
