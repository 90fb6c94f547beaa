import { ContrailError } from '../../src/model/contrail-error.js';
import { MAX_KEPT_BYTES } from '../line-splitter.js';
import { isPlausible } from '../time/wall-time.js';
import type { Batch, Line } from './batch.js';

/** One line of a POST /ingest body, and of a spool file. Instants are milliseconds since 1970. */
interface WireRecord {
  line?: string;
  lineBase64?: string;
  readAt: number;
  source?: string;
  sequence?: number;
  time?: number;
  spread?: boolean;
}

export const NDJSON_TYPE = 'application/x-ndjson';
const MAX_QUOTED_CHARACTERS = 40;
const NOT_PRINTABLE_ASCII = /[^ -~]/;

export function encodeBatch({ lines, origin }: Batch): string {
  let text = '';
  lines.forEach(({ bytes, readAtMs, timeMs, spread }, index) => {
    const line = bytes.toString('latin1');
    const plain = !NOT_PRINTABLE_ASCII.test(line);
    const record: WireRecord = {
      line: plain ? line : undefined,
      lineBase64: plain ? undefined : bytes.toString('base64'),
      readAt: readAtMs,
      source: origin?.source,
      sequence: origin ? origin.firstSequence + index : undefined,
      // A zone can move one line of a recording out of bounds. The transform would ignore its time; /ingest rejects it.
      time: timeMs !== null && isPlausible(timeMs, readAtMs) ? timeMs : undefined,
      spread: spread || undefined,
    };
    text += `${JSON.stringify(record)}\n`;
  });
  return text;
}

/** A batch for each run of records that count on from one another. One bad record refuses them all. */
export function decodeBatches(records: readonly Buffer[]): Batch[] {
  const decoder = new BatchDecoder();
  for (const record of records) decoder.add(record);
  return decoder.batches;
}

/** `decodeBatches`, a record at a time. */
export class BatchDecoder {
  readonly batches: (Batch & { lines: Line[] })[] = [];
  #recordCount = 0;

  add(bytes: Buffer): void {
    const { batches } = this;
    const {
      line,
      lineBase64 = '',
      readAt,
      source,
      sequence = 0,
      time,
      spread,
    } = readRecord(bytes, ++this.#recordCount);
    let batch = batches.at(-1);
    const countsOn = !batch?.origin || batch.origin.firstSequence + batch.lines.length === sequence;
    if (!batch || batch.origin?.source !== source || !countsOn) {
      batch = { lines: [], origin: source === undefined ? null : { source, firstSequence: sequence } };
      batches.push(batch);
    }
    batch.lines.push({
      bytes: line === undefined ? Buffer.from(lineBase64, 'base64') : Buffer.from(line),
      readAtMs: readAt,
      timeMs: time ?? null,
      spread: spread === true,
    });
  }
}

function readRecord(bytes: Buffer, number: number): WireRecord {
  let fault: string | null;
  try {
    const record: WireRecord = JSON.parse(bytes.toString());
    fault = faultOf(record);
    if (fault === null) return record;
  } catch {
    fault = 'is not a JSON object';
  }
  throw createRecordError(number, fault);
}

/** `recordNumber` counts from 1, and `predicate` completes the sentence "Record 1 ...". */
export function createRecordError(recordNumber: number, predicate: string): ContrailError {
  return new ContrailError('BAD_USER_INPUT', `Record ${recordNumber} ${predicate}. Nothing was stored.`);
}

function faultOf({ line, lineBase64, readAt, source, sequence, time, spread }: WireRecord): string | null {
  const [text, encoding] = line === undefined ? ([lineBase64, 'base64'] as const) : ([line, 'utf8'] as const);
  if (typeof text !== 'string') return 'needs "line" or "lineBase64", as text';
  if (Buffer.byteLength(text, encoding) > MAX_KEPT_BYTES) return `has a line of over ${MAX_KEPT_BYTES} bytes`;
  if (!isCount(readAt)) return `needs "readAt" as an integer of milliseconds since 1970, got ${formatValue(readAt)}`;
  if (time !== undefined && !isCount(time))
    return `needs "time" as an integer of milliseconds since 1970, got ${formatValue(time)}`;
  if (typeof (spread ?? false) !== 'boolean') return `needs "spread" as true or false, got ${formatValue(spread)}`;
  if (source === undefined && sequence === undefined) return null;
  return typeof source === 'string' && isCount(sequence)
    ? null
    : 'needs both a text "source" and a whole "sequence", or neither';
}

function formatValue(value: unknown): string {
  return JSON.stringify(value)?.slice(0, MAX_QUOTED_CHARACTERS) ?? 'nothing';
}

function isCount(value: unknown): boolean {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}
