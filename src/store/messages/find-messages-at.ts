import { compareMessages, type Message } from '../../model/message.js';
import type { Period } from '../../model/period.js';
import { ALL_TIME, column, table, TIME_MS, within } from '../fragments.js';
import { ALL_FIELDS, selectMessages } from '../select-messages.js';
import { and, type Sql, sql } from '../sql.js';
import type { Reader } from '../store.js';
import { MESSAGES } from '../tables/tables.js';
import { inSpan, type OffsetSpan, timesOfIntake, touchesSpan } from './offset-span.js';

const OFFSET = column('offset');

/** What is stored for the first `offsetCount` offsets of a span that have anything, by offset, doubles included. */
export async function findMessagesAt(reader: Reader, span: OffsetSpan, offsetCount: number): Promise<Message[]> {
  const start = { ...span, endOffset: Math.min(span.endOffset, span.firstOffset + offsetCount) };
  const likely = await timesOfIntake(reader, touchesSpan(start));
  const found = likely ? await selectSpan(reader, start, likely) : [];
  const hasHole = new Set(found.map(({ offset }) => offset)).size < start.endOffset - start.firstOffset;
  // Intake only narrows the search. A hole may be a row that it lacks, or one whose time was altered.
  return hasHole ? searchAllTime(reader, span, offsetCount) : found;
}

async function searchAllTime(reader: Reader, span: OffsetSpan, offsetCount: number): Promise<Message[]> {
  const [ends] = await reader.rows<{ first: number | null; last: number }>(sql`
    SELECT MIN(${OFFSET}) AS "first", MAX(${OFFSET}) AS "last" ${fromAllTime(span)}`);
  if (ends?.first == null) return [];

  // Offsets are nearly dense, so a short stretch is almost always enough. It grows to cross a hole.
  for (let length = 2 * offsetCount; ; length *= 16) {
    const stretch = { ...span, endOffset: Math.min(ends.last + 1, ends.first + length) };
    const rows = await reader.rows<{ offset: number; firstMs: number; lastMs: number }>(sql`
      SELECT ${OFFSET} AS "offset", MIN(${TIME_MS}) AS "firstMs", MAX(${TIME_MS}) AS "lastMs" ${fromAllTime(stretch)}
      GROUP BY 1 ORDER BY 1 LIMIT ${offsetCount}`);
    if (rows.length < offsetCount && stretch.endOffset <= ends.last) continue;
    if (rows.length === 0) return [];
    const fromMs = Math.min(...rows.map(({ firstMs }) => firstMs));
    const toMs = Math.max(...rows.map(({ lastMs }) => lastMs)) + 1;
    return selectSpan(reader, { ...span, endOffset: rows[rows.length - 1].offset + 1 }, { fromMs, toMs });
  }
}

function fromAllTime(span: OffsetSpan): Sql {
  return sql`FROM ${table(MESSAGES, ALL_TIME)} WHERE ${and(within(ALL_TIME), inSpan(span))}`;
}

async function selectSpan(reader: Reader, span: OffsetSpan, period: Period): Promise<Message[]> {
  const messages = await selectMessages(reader, { fields: ALL_FIELDS, period, where: inSpan(span) });
  return messages.sort((a, b) => a.offset - b.offset || compareMessages(a, b));
}
