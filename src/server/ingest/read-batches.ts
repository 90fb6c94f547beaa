import type { IncomingHttpHeaders } from 'node:http';
import { gunzipSync } from 'node:zlib';
import { type Batch, type Line, liveLine } from '../../../ingest/delivery/batch.js';
import { BatchDecoder, createRecordError, NDJSON_TYPE } from '../../../ingest/delivery/ndjson.js';
import { digest } from '../../../ingest/digest.js';
import { LineSplitter } from '../../../ingest/line-splitter.js';
import { readStamp } from '../../../ingest/sbs/read-stamp.js';
import { lineKind } from '../../../ingest/sbs/line-kind.js';
import { FIELD, SbsLine } from '../../../ingest/sbs/sbs-line.js';
import { isPlausible } from '../../../ingest/time/wall-time.js';
import { ContrailError } from '../../model/contrail-error.js';
import { MINUTE_MS } from '../../model/period.js';
import { isValidClockTime, MAX_CLOCK_AHEAD_MS } from '../../model/time-bounds.js';
import { forEachSlice, yieldIfOverBudget } from '../../util/event-loop.js';

/** A busy receiver sends 1,000 lines, or 100 KB, a second. */
export const INGEST_LIMITS = {
  /** As sent, and again after gunzip. */
  bodyBytes: 8 * 1024 * 1024,
  lines: 50_000,
  /** Each run of sequence numbers is a write of its own. */
  runs: 100,
} as const;

/** Lines are counted after each piece, so that a body of tiny ones is refused before it is all cut up. */
const PIECE_BYTES = 64 * 1024;
const LINE_FEED = 0x0a;
/** About two milliseconds of decoding. */
const SLICE_RECORDS = 1000;

/** The lines of a POST /ingest. It throws before any of them is stored. */
export async function readBatches(headers: IncomingHttpHeaders, text: Buffer, nowMs: number): Promise<Batch[]> {
  const isJson = headers['content-type']?.toLowerCase().startsWith(NDJSON_TYPE);
  const lines = await splitLines(text, isJson ? Infinity : undefined);
  if (lines.length === 0) return [];
  const batches = isJson
    ? validateBatches(await decodeRecords(lines), nowMs)
    : [{ lines: lines.map((line) => liveLine(line, nowMs)), origin: null }];

  const source = requestSource(headers, text, batches);
  if (source === null) return batches;
  return batches.map((batch, index) => ({
    ...batch,
    origin: batch.origin ?? { source: `${source}/${index}`, firstSequence: 0, single: true },
  }));
}

/** An estimate from the line feeds, which stops at the limit of one request. */
export function countLines(text: Buffer): number {
  let count = 1;
  for (let index = -1; count < INGEST_LIMITS.lines && (index = text.indexOf(LINE_FEED, index + 1)) >= 0;) count++;
  return count;
}

export function inflate(headers: IncomingHttpHeaders, body: Buffer): Buffer {
  const encoding = headers['content-encoding']?.toLowerCase() ?? 'identity';
  if (encoding === 'identity') return body;
  if (encoding !== 'gzip') throw new ContrailError('BAD_USER_INPUT', 'The only Content-Encoding taken is gzip.');
  try {
    return gunzipSync(body, { maxOutputLength: INGEST_LIMITS.bodyBytes });
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE') {
      throw tooLarge(`${INGEST_LIMITS.bodyBytes} bytes after gunzip`);
    }
    throw new ContrailError('BAD_USER_INPUT', 'The body is not whole gzip. Nothing was stored.', { cause });
  }
}

async function decodeRecords(records: readonly Buffer[]): Promise<Batch[]> {
  const decoder = new BatchDecoder();
  await forEachSlice(records, SLICE_RECORDS, (slice) => slice.forEach((record) => decoder.add(record)));
  return decoder.batches;
}

async function splitLines(text: Buffer, keptBytes?: number): Promise<Buffer[]> {
  const splitter = new LineSplitter(keptBytes);
  const lines: Buffer[] = [];
  for (let start = 0; start < text.length; start += PIECE_BYTES) {
    await yieldIfOverBudget();
    for (const line of splitter.push(text.subarray(start, start + PIECE_BYTES))) lines.push(line);
    if (start + PIECE_BYTES >= text.length) lines.push(...splitter.end());
    if (lines.length > INGEST_LIMITS.lines) throw tooLarge(`${INGEST_LIMITS.lines} lines`);
  }
  return lines;
}

function validateBatches(batches: Batch[], nowMs: number): Batch[] {
  if (batches.length > INGEST_LIMITS.runs) throw tooLarge(`${INGEST_LIMITS.runs} runs of sequence numbers`);
  const lines = batches.flatMap((batch) => batch.lines);
  lines.forEach((line, index) => validateTimestamps(line, index + 1, nowMs));
  const early = lines.find((line) => line.readAtMs > nowMs + MAX_CLOCK_AHEAD_MS);
  if (!early) return batches;
  const minutes = Math.round((early.readAtMs - nowMs) / MINUTE_MS);
  throw new ContrailError(
    'UNAVAILABLE',
    `The sender's clock is ${minutes} minutes ahead of the server's. Set it, and send again. Nothing was stored.`,
    { reason: 'CLOCK_AHEAD' },
  );
}

/** Rejects a timestamp in another unit or from an unset clock, and any `time` that the transform would ignore. */
function validateTimestamps({ readAtMs, timeMs }: Line, recordNumber: number, nowMs: number): void {
  const createError = (name: string, value: number, bounds: string) =>
    createRecordError(
      recordNumber,
      `has "${name}": ${value}, which is not ${bounds}. Send milliseconds since 1970 (now ${nowMs}), ` +
        'not seconds or microseconds, from a clock that is set',
    );
  if (!isValidClockTime(readAtMs)) throw createError('readAt', readAtMs, 'between the years 2000 and 2200');
  if (timeMs !== null && !isPlausible(timeMs, readAtMs)) {
    throw createError('time', timeMs, 'between the year 2000 and a day after its "readAt"');
  }
}

/**
 * For the lines that their sender has not numbered. A body with a stamp in it comes again only as a retry. One without
 * may well repeat, so it needs a key.
 */
function requestSource(headers: IncomingHttpHeaders, text: Buffer, batches: readonly Batch[]): string | null {
  const key = headers['idempotency-key'];
  const isKnowable = batches.some(({ lines, origin }) => !origin && (key || lines.some(isStamped)));
  return isKnowable ? digest(String(key ?? ''), text) : null;
}

function isStamped({ bytes }: Line): boolean {
  const line = new SbsLine(bytes.toString());
  return lineKind(line) === 'transmission' && Boolean(readStamp(line, FIELD.generated));
}

function tooLarge(limit: string): ContrailError {
  const message = `The body is over the limit of ${limit}. Send less at a time, or use \`contrail import\`.`;
  return Object.assign(new ContrailError('LIMIT_EXCEEDED', message), { statusCode: 413 });
}
