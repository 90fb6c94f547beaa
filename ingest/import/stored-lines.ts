import { hash } from 'node:crypto';
import type { Extent, Log } from '../../src/log/log.js';
import { SEQUENCE_HEADER, SOURCE_HEADER } from '../../src/log/raw-record.js';
import { ContrailError } from '../../src/model/contrail-error.js';
import type { Message } from '../../src/model/message.js';
import { isWithin, type Period, SECOND_MS } from '../../src/model/period.js';
import { findDueOffsets } from '../../src/store/audit/find-due-offsets.js';
import { column } from '../../src/store/fragments.js';
import { type ScanKey, scanMessages } from '../../src/store/scan-messages.js';
import { and, or, sql } from '../../src/store/sql.js';
import type { Store } from '../../src/store/store.js';
import { MESSAGES } from '../../src/store/tables/tables.js';
import { scopeSource } from '../delivery/log-destination.js';
import { SETTLED_TIME_HEADER } from '../header-names.js';
import { readHeaders } from '../transform/read-headers.js';
import { rerun } from '../transform/rerun.js';
import { padPeriod } from './covered-periods.js';
import type { ImportBackend } from './import-destination.js';
import { findRawSpans, type RawSpan } from './raw-spans.js';
import { JITTER_MS, wallMsOf } from './recording-clock.js';

/** What an import needs to know about a line that its receiver already has. */
export interface StoredLine {
  timeMs: number;
  /** From `hashLine`. */
  hash: number;
  origin: 'IMPORT' | 'SPREAD_IMPORT' | 'LIVE';
  hasTimestamp: boolean;
  /** Whether it was stored under the source that is being imported. */
  isOwn: boolean;
  /** A hash of its source, and its sequence number there. Both are null if its sender does not number lines. */
  sourceHash: number | null;
  sequence: number | null;
}

export interface StoredLineQuery {
  /** Sorted. Lines within `PERIOD_MARGIN_MS` of them are returned too. */
  periods: Period[];
  cursor: StoredLineCursor | null;
}

export interface StoredLinePage {
  /** In no order. A page can be empty without being the last. */
  lines: StoredLine[];
  cursor: StoredLineCursor | null;
}

/** The store is read first, then `spans` of the raw log. The store's rows within `spans` are excluded. */
export interface StoredLineCursor {
  epoch: string;
  spans: RawSpan[];
  /** The index of the period that is being read from the store. */
  periodIndex: number;
  after: ScanKey | null;
}

/** Timestamps are out of order by up to `JITTER_MS`, and a recording's periods are accurate to a second. */
export const PERIOD_MARGIN_MS = JITTER_MS + SECOND_MS;
/** A page blocks the event loop for about 25 ms. */
const PAGE_LINES = 4000;
/** The message table stores only a prefix of a long line. */
const MAX_HASHED_CHARACTERS = 1000;
/** A file that is cut within a line's last fields ends in a valid line, which must match the complete one. */
const IDENTIFYING_FIELDS = /^(?:(?:SEL|ID|AIR|STA|CLK),(?:[^,]*,){8}|(?:[^,]*,){21})/;

const FIELDS = ['timeMs', 'timeSource', 'raw', 'headers'] as const;
type LineFields = Pick<Message, (typeof FIELDS)[number]>;

/** A 48-bit hash. Clients and servers must compute the same value. */
export function hashLine(line: string): number {
  const text = line.trim().slice(0, MAX_HASHED_CHARACTERS);
  return Number.parseInt(hash('sha1', IDENTIFYING_FIELDS.exec(text)?.[0] ?? text).slice(0, 12), 16);
}

/** One page of the receiver's lines in `query.periods`, whether they are in the store or only in the raw log. */
export async function readStoredLines(
  backend: ImportBackend,
  receiverId: string,
  source: string,
  query: StoredLineQuery,
): Promise<StoredLinePage> {
  const { log, store } = backend;
  const ownSource = scopeSource(receiverId, source);
  const periods = query.periods.map((period) => padPeriod(period, PERIOD_MARGIN_MS));

  async function readPage(cursor: StoredLineCursor): Promise<StoredLinePage> {
    const [messages, next] =
      store && cursor.periodIndex < periods.length
        ? await readStorePage(store, receiverId, periods[cursor.periodIndex], cursor)
        : await readLogPage(log, receiverId, periods, cursor);
    const isLast = next.periodIndex >= periods.length && next.spans.every(isEmpty);
    return { lines: messages.map((message) => toStoredLine(message, ownSource)), cursor: isLast ? null : next };
  }

  if (query.cursor) return readPage(query.cursor);
  const extent = await log.extent();
  const start = { epoch: extent.epoch, after: null };
  try {
    if (store) return await readPage({ ...start, periodIndex: 0, spans: await findUnstoredSpans(log, store, extent) });
  } catch (error) {
    // An import needs only the log, so it continues while Druid is unavailable.
    if (!(error instanceof ContrailError && error.retryable && store!.freshnessMs > 0)) throw error;
  }
  const spans = await findRawSpans(log, extent, receiverId, ownSource, query.periods);
  return readPage({ ...start, periodIndex: periods.length, spans });
}

/** For each partition, the offsets at its end that the store may not have yet. */
async function findUnstoredSpans(log: Log, store: Store, extent: Extent): Promise<RawSpan[]> {
  const storedUntilMs = store.freshnessMs > 0 ? await store.reader().storedUntilMs(MESSAGES) : null;
  const dueOffsets = await findDueOffsets(log, extent, storedUntilMs);
  return extent.partitions.map(({ partition, firstOffset, endOffset }) => ({
    partition,
    firstOffset: Math.max(firstOffset, dueOffsets.get(partition)!),
    endOffset,
  }));
}

async function readStorePage(
  store: Store,
  receiverId: string,
  period: Period,
  cursor: StoredLineCursor,
): Promise<[LineFields[], StoredLineCursor]> {
  const where = and(
    sql`${column('receiverId')} = ${receiverId}`,
    ...cursor.spans.map(({ partition, firstOffset }) =>
      or(
        sql`${column('epoch')} <> ${cursor.epoch}`,
        sql`${column('partition')} <> ${partition}`,
        sql`${column('offset')} < ${firstOffset}`,
      ),
    ),
  );
  const scan = { fields: FIELDS, period, where, after: cursor.after, limit: PAGE_LINES };
  const messages = await scanMessages(store.reader(), scan);
  if (messages.length < PAGE_LINES) return [messages, { ...cursor, periodIndex: cursor.periodIndex + 1, after: null }];
  const { timeMs, partition, offset, epoch } = messages.at(-1)!;
  return [messages, { ...cursor, after: { timeMs, receiverId, partition, offset, epoch } }];
}

async function readLogPage(
  log: Log,
  receiverId: string,
  periods: readonly Period[],
  cursor: StoredLineCursor,
): Promise<[LineFields[], StoredLineCursor]> {
  const [span, ...laterSpans] = cursor.spans.filter((candidate) => !isEmpty(candidate));
  if (!span) return [[], cursor];
  const messages: LineFields[] = [];
  let nextOffset = span.endOffset;
  // Other receivers' records cost little, so a page scans ten times as many records as it may return.
  const endOffset = Math.min(span.endOffset, span.firstOffset + 10 * PAGE_LINES);
  let transformedCount = 0;
  scan: for await (const records of log.readRaw(span.partition, span.firstOffset, endOffset)) {
    for (const record of records) {
      if (readHeaders(record.headers).receiverId !== receiverId) continue;
      if (++transformedCount > PAGE_LINES) {
        nextOffset = record.offset;
        break scan;
      }
      const message = rerun(record, null);
      if (periods.some((period) => isWithin(message.timeMs, period))) messages.push(message);
    }
  }
  const remainder = { ...span, firstOffset: Math.min(nextOffset, endOffset) };
  return [messages, { ...cursor, spans: [remainder, ...laterSpans] }];
}

function isEmpty({ firstOffset, endOffset }: RawSpan): boolean {
  return firstOffset >= endOffset;
}

function toStoredLine({ timeMs, timeSource, raw, headers }: LineFields, ownSource: string): StoredLine {
  const headerValues = new Map<string, string | null>(JSON.parse(headers));
  const source = headerValues.get(SOURCE_HEADER);
  const sequence = Number(headerValues.get(SEQUENCE_HEADER));
  const isNumbered = typeof source === 'string' && Number.isSafeInteger(sequence);
  return {
    timeMs,
    hash: hashLine(raw ?? ''),
    origin: timeSource === 'SPREAD' ? 'SPREAD_IMPORT' : headerValues.has(SETTLED_TIME_HEADER) ? 'IMPORT' : 'LIVE',
    hasTimestamp: wallMsOf(raw ?? '', Date.now()) !== null,
    isOwn: source === ownSource,
    sourceHash: isNumbered ? hashLine(source) : null,
    sequence: isNumbered ? sequence : null,
  };
}
