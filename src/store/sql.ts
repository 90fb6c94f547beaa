import type { Period } from '../model/period.js';
import type { Dialect } from './dialect.js';
import type { Table } from './tables/table.js';

/** Booleans are bound as 1 and 0, which is how both stores keep them. */
export type Parameter = string | number | boolean | Date | readonly string[] | readonly number[];

/** A table that a query reads, and the period of it that must be whole. Null takes the table as it is. */
export interface TableRead {
  table: Table;
  period: Period | null;
}

/** A query as one store takes it. */
export interface Statement {
  text: string;
  readonly parameters: Parameter[];
  readonly reads: TableRead[];
  /** Set by `BULK_READ`. */
  isBulkRead?: boolean;
}

interface StatementBuilder extends Statement {
  readonly dialect: Dialect;
}

/** A query or a part of one: text that we wrote, around values that are bound and never spliced in. */
export class Sql {
  constructor(readonly writeTo: (statement: StatementBuilder) => void) {}

  render(dialect: Dialect): Statement {
    const statement: StatementBuilder = { dialect, text: '', parameters: [], reads: [] };
    this.writeTo(statement);
    return statement;
  }
}

export function sql(text: TemplateStringsArray, ...values: (Sql | Parameter)[]): Sql {
  return new Sql((statement) => {
    values.forEach((value, index) => {
      statement.text += text[index];
      if (value instanceof Sql) return value.writeTo(statement);
      statement.text += '?';
      statement.parameters.push(value);
    });
    statement.text += text[values.length];
  });
}

/** Text that goes into the query as it is. Never give it anything that a user wrote. */
export function verbatim(text: string | number): Sql {
  return new Sql((statement) => {
    statement.text += text;
  });
}

/** Adds no text. It marks a query that returns thousands of rows with long strings, and whose order does not matter. */
export const BULK_READ = new Sql((statement) => {
  statement.isBulkRead = true;
});

export function quoted(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

export function identifier(name: string): Sql {
  return verbatim(quoted(name));
}

export function join(parts: readonly Sql[], separator = ', '): Sql {
  return new Sql((statement) => {
    parts.forEach((part, index) => {
      if (index > 0) statement.text += separator;
      part.writeTo(statement);
    });
  });
}

/** A condition, or what `wanted && sql`...`` leaves when there is none. */
export type OptionalSql = Sql | null | undefined | false;

/** True when there is no condition. */
export function and(...conditions: OptionalSql[]): Sql {
  return combine(conditions, ' AND ') ?? sql`TRUE`;
}

/** False when there is no condition. Some hundreds of terms overflow Druid's planner: use `oneOf` for those. */
export function or(...conditions: OptionalSql[]): Sql {
  return combine(conditions, ' OR ') ?? sql`FALSE`;
}

function combine(conditions: OptionalSql[], operator: string): Sql | null {
  const terms = conditions.filter((condition) => condition instanceof Sql).map((condition) => sql`(${condition})`);
  return terms.length > 0 ? sql`(${join(terms, operator)})` : null;
}
