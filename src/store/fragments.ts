import { MESSAGE_FIELDS } from '../model/message-fields.js';
import type { Message } from '../model/message.js';
import type { Period } from '../model/period.js';
import type { Dialect } from './dialect.js';
import { identifier, quoted, Sql, sql, verbatim } from './sql.js';
import type { Table } from './tables/table.js';

/** Holds every time that a message can have. */
export const ALL_TIME: Period = { fromMs: 0, toMs: Date.UTC(9999, 0) };

/**
 * A table, for a FROM clause. The query is refused while the store lacks rows of `period`; filtering is still up to
 * `within`. Null skips that guard, for the queries whose job is to find out what is missing.
 */
export function table(declared: Table, period: Period | null): Sql {
  return new Sql((statement) => {
    statement.text += quoted(statement.dialect.tableName(declared));
    statement.reads.push({ table: declared, period });
  });
}

/** A row's time in milliseconds. In a roll-up, the start of its bucket. */
export const TIME_MS = spelled((dialect) => dialect.timeMs);

/** The column that holds a field, in the message table and in the roll-ups that have it as a key. */
export function column(field: keyof Message): Sql {
  return field === 'timeMs' ? TIME_MS : identifier(MESSAGE_FIELDS[field].name);
}

/** Prunes segments, which a comparison of `TIME_MS` may not. In a roll-up it picks the buckets that start in `period`. */
export function within(period: Period): Sql {
  const { fromMs, toMs } = clamped(period);
  return spelled((dialect) => sql`(__time >= ${dialect.instant(fromMs)} AND __time < ${dialect.instant(toMs)})`);
}

/** `within`, for a read of the message table that should cost no more for coming late in a day. */
export function messagesWithin(period: Period): Sql {
  return sql`${within(period)} AND ${spelled((dialect) => dialect.seek(clamped(period)))}`;
}

/** Druid cannot read every year that a caller can write. */
function clamped({ fromMs, toMs }: Period): Period {
  const clamp = (timeMs: number): number => Math.min(Math.max(timeMs, ALL_TIME.fromMs), ALL_TIME.toMs);
  return { fromMs: clamp(fromMs), toMs: clamp(toMs) };
}

/** A row's time in milliseconds, floored to a step of whole seconds. For grouping: Druid cannot filter on it. */
export function floorTime(stepMs: number): Sql {
  return spelled((dialect) => dialect.floorTime(stepMs));
}

export function oneOf(value: Sql, values: readonly string[] | readonly number[]): Sql {
  if (values.length === 0) return sql`FALSE`;
  return values.length === 1 ? sql`${value} = ${values[0]}` : spelled((dialect) => dialect.oneOf(value, values));
}

/** Whole-number division, towards zero. */
export function divide(dividend: Sql, divisor: number): Sql {
  return spelled((dialect) => dialect.divide(dividend, verbatim(divisor)));
}

/** Whether any of `bits` is set. */
export function hasBit(value: Sql, bits: number): Sql {
  return spelled((dialect) => sql`${dialect.bitAnd(value, verbatim(bits))} <> 0`);
}

/** Aggregates a roll-up's `first` or `last` metric: the value with the earliest or latest time of its own. */
export function endValue(declared: Table, name: string): Sql {
  const metric = declared.metrics.find((candidate) => candidate.name === name);
  if (metric?.aggregate !== 'first' && metric?.aggregate !== 'last')
    throw new Error(`${name} is no first or last value`);
  return spelled((dialect) => dialect[metric.aggregate](identifier(name), identifier(metric.timeColumn)));
}

function spelled(spell: (dialect: Dialect) => Sql): Sql {
  return new Sql((statement) => spell(statement.dialect).writeTo(statement));
}
