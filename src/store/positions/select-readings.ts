import type { Period } from '../../model/period.js';
import type { Reading } from '../../model/report.js';
import { checkRowCount } from '../bounded-rows.js';
import { column, oneOf } from '../fragments.js';
import { selectMessages } from '../select-messages.js';
import { and, type Sql, sql, verbatim } from '../sql.js';
import type { Reader } from '../store.js';
import { IS_ACCEPTED } from './conditions.js';

/** About 150 MB while they are fused. A ten-hour flight that ten receivers hear throughout has fewer positions. */
export const MAX_READINGS = 500_000;

interface ReadingSelection {
  /** The others are undefined in what comes back, which fusion takes for unknown. */
  columns: readonly (keyof Reading)[];
  addresses: readonly string[];
  period: Period;
  where: Sql;
}

/** Accepted messages by address, in no order. */
export async function selectReadings<Row extends Reading = Reading>(
  reader: Reader,
  { columns, addresses, period, where }: ReadingSelection,
): Promise<Map<string, Row[]>> {
  // Each column costs about a tenth of a long track's time.
  const isOne = addresses.length === 1;
  const rows = await selectMessages(reader, {
    fields: isOne ? columns : ['address', ...columns],
    period,
    where: and(IS_ACCEPTED, oneOf(column('address'), addresses), where),
    suffix: sql`LIMIT ${verbatim(MAX_READINGS + 1)}`,
  });
  checkRowCount(rows.length, {
    maxRows: MAX_READINGS,
    of: 'messages',
    advice: 'Ask for a shorter period, fewer aircraft or fewer fields.',
  });
  const readings = rows as unknown as (Row & { address: string })[];
  return isOne ? new Map([[addresses[0], readings]]) : Map.groupBy(readings, (row) => row.address);
}
