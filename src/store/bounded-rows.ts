import { ContrailError } from '../model/contrail-error.js';
import { type Sql, sql, verbatim } from './sql.js';
import type { Reader } from './store.js';

export interface RowBound {
  maxRows: number;
  /** What the rows are, in the plural. */
  of: string;
  /** What the caller can do to get fewer. */
  advice: string;
}

/** Every row of a query that has no LIMIT of its own, or a refusal if there are too many. */
export async function boundedRows<Row>(reader: Reader, bound: RowBound, query: Sql): Promise<Row[]> {
  const rows = await reader.rows<Row>(sql`${query} LIMIT ${verbatim(bound.maxRows + 1)}`);
  checkRowCount(rows.length, bound);
  return rows;
}

export function checkRowCount(count: number, { maxRows, of, advice }: RowBound): void {
  if (count <= maxRows) return;
  throw new ContrailError('LIMIT_EXCEEDED', `The answer needs over ${maxRows.toLocaleString('en')} ${of}. ${advice}`);
}
