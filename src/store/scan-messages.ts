import { compareMessages, type Message } from '../model/message.js';
import type { Period } from '../model/period.js';
import { column, oneOf } from './fragments.js';
import { type MessageSelection, selectMessages } from './select-messages.js';
import { and, BULK_READ, type Sql, sql, verbatim } from './sql.js';
import type { Reader } from './store.js';

const KEY_FIELDS = ['timeMs', 'receiverId', 'partition', 'offset', 'epoch'] as const;

/** A place in the order of `compareMessages`. */
export type ScanKey = Pick<Message, (typeof KEY_FIELDS)[number]>;

export interface MessageScan<Field extends keyof Message> extends Omit<MessageSelection<Field>, 'suffix'> {
  newestFirst?: boolean;
  after?: ScanKey | null;
  limit: number;
}

/** More than the rows of a usual millisecond, so that a page with one cut at each end still takes one query. */
const SPARE_ROWS = 64;
/** Druid sorts a scan by time in memory only below 100,000 rows. */
const MAX_QUERY_ROWS = 50_000;
/** For more, DuckDB may sort every column of the whole period. So the last row's time is found first, by itself. */
const MAX_SORTED_ROWS = 2000;

/**
 * The next `limit` messages in the order of `compareMessages`, or its reverse; fewer only at the end. Druid orders by
 * time alone, so ties are sorted here, and a millisecond that the limit cuts is read again by itself.
 */
export async function scanMessages<Field extends keyof Message>(
  reader: Reader,
  scan: MessageScan<Field>,
): Promise<(Pick<Message, Field> & ScanKey)[]> {
  const { newestFirst, after, limit } = scan;
  const selection = { ...scan, fields: [...scan.fields, ...KEY_FIELDS] };
  const compare = (a: ScanKey, b: ScanKey): number => (newestFirst ? compareMessages(b, a) : compareMessages(a, b));
  const inOrder = <Row extends ScanKey>(rows: Row[]): Row[] =>
    rows.filter((row) => !after || compare(row, after) > 0).sort(compare);
  const onFrom = (timeMs: number): Period =>
    newestFirst
      ? { fromMs: scan.period.fromMs, toMs: Math.min(scan.period.toMs, timeMs + 1) }
      : { fromMs: Math.max(scan.period.fromMs, timeMs), toMs: scan.period.toMs };

  /** A burst with no stamps can tie many thousands of rows, so their keys choose the ones to fetch. */
  async function firstTied(timeMs: number, count: number) {
    const period = { fromMs: timeMs, toMs: timeMs + 1 };
    const keys = inOrder(await selectMessages(reader, { ...scan, period, fields: KEY_FIELDS })).slice(0, count);
    const last = keys.at(-1);
    if (!last) return [];
    const offsets = keys.map((key) => key.offset);
    const where = and(scan.where, oneOf(column('offset'), offsets));
    const rows = await selectMessages(reader, { ...selection, period, where });
    return inOrder(rows).filter((row) => compare(row, last) <= 0);
  }

  /** The rows before the millisecond of the `rowCount`-th one, and that millisecond; null if there are fewer rows. */
  async function selectUntilCut(period: Period, rowCount: number) {
    if (rowCount <= MAX_SORTED_ROWS) {
      const suffix = sql`${orderByTime(newestFirst)} LIMIT ${rowCount}`;
      const rows = await selectMessages(reader, { ...selection, period, suffix });
      const cutMs = rows.at(rowCount - 1)?.timeMs ?? null;
      return { rows: rows.filter((row) => row.timeMs !== cutMs), cutMs };
    }
    const cutMs = await findTimeOfRow(reader, { ...scan, period }, rowCount - 1);
    const beforeCut = cutMs === null ? {} : newestFirst ? { fromMs: cutMs + 1 } : { toMs: cutMs };
    const rest = { period: { ...period, ...beforeCut }, suffix: BULK_READ };
    return { rows: await selectMessages(reader, { ...selection, ...rest }), cutMs };
  }

  let found: (Pick<Message, Field> & ScanKey)[] = [];
  let period = after ? onFrom(after.timeMs) : scan.period;
  while (found.length < limit && period.fromMs < period.toMs) {
    const asked = Math.min(limit - found.length + SPARE_ROWS, MAX_QUERY_ROWS);
    const { rows, cutMs } = await selectUntilCut(period, asked);
    found = found.concat(inOrder(rows));
    if (cutMs === null || found.length >= limit) break;
    found = found.concat(await firstTied(cutMs, limit - found.length));
    period = onFrom(newestFirst ? cutMs - 1 : cutMs + 1);
  }
  return found.slice(0, limit);
}

/** The time of the message that has `skippedCount` others before it, or null if there is none. */
export async function findTimeOfRow(
  reader: Reader,
  { period, where, unguarded, newestFirst }: Omit<MessageScan<never>, 'fields' | 'limit'>,
  skippedCount: number,
): Promise<number | null> {
  const suffix = sql`${orderByTime(newestFirst)} LIMIT 1 OFFSET ${verbatim(skippedCount)}`;
  const [row] = await selectMessages(reader, { fields: ['timeMs'], period, where, unguarded, suffix });
  return row?.timeMs ?? null;
}

function orderByTime(newestFirst = false): Sql {
  return newestFirst ? sql`ORDER BY __time DESC` : sql`ORDER BY __time ASC`;
}
