import { MESSAGE_FIELDS } from '../../model/message-fields.js';
import { MINUTE_MS, type Period } from '../../model/period.js';
import { identifier, type Sql, sql } from '../sql.js';

const BLOCK_MS = 10 * MINUTE_MS;
/** Only text has an index, and padding keeps it in the order of the numbers up to the year 9999. */
const DIGITS = 9;

/**
 * A column of the message table that numbers each ten minutes. Druid finds the start of a period by reading a segment's
 * times from its first row; with this column's index it starts at the right block.
 */
export const TIME_BLOCK = {
  name: 'time_block',
  expression: `lpad(cast(div("${MESSAGE_FIELDS.timeMs.name}", ${BLOCK_MS}), 'STRING'), ${DIGITS}, '0')`,
};

export function inTimeBlocks({ fromMs, toMs }: Period): Sql {
  const [first, last] = [fromMs, toMs].map((timeMs) => String(Math.floor(timeMs / BLOCK_MS)).padStart(DIGITS, '0'));
  const block = identifier(TIME_BLOCK.name);
  // Rows loaded under a spec that lacked the column are still found.
  return sql`((${block} >= ${first} AND ${block} <= ${last}) OR ${block} IS NULL)`;
}
