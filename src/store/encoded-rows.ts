import { ContrailError } from '../model/contrail-error.js';
import { forEachSlice } from '../util/event-loop.js';

/**
 * A query's result as the store gave it. The main thread only moves these buffers, and the thread that needs the rows
 * decodes them.
 */
export type EncodedRows =
  | { format: 'json'; blocks: ArrayBuffer[] }
  | { format: 'columns'; names: readonly string[]; chunks: EncodedChunk[] };

export interface EncodedChunk {
  rowCount: number;
  buffer: ArrayBuffer;
  columns: EncodedColumn[];
}

/** The offsets are into the chunk's buffer, which holds DuckDB's vectors unchanged. */
export type EncodedColumn =
  | { type: 'int8' | 'int64' | 'float64'; validityOffset: number; dataOffset: number }
  // The strings that are too long for their record follow one another from `overflowOffset`.
  | { type: 'string'; validityOffset: number; dataOffset: number; overflowOffset: number }
  | { type: 'decoded'; values: unknown[] };

/** DuckDB's string record: a 32-bit length, and then up to 12 bytes inline. */
export const STRING_RECORD_BYTES = 16;
export const MAX_INLINE_STRING_BYTES = 12;

/** Of one result. The widest page, of 10,000 messages, takes a tenth of this. */
const MAX_RESULT_BYTES = 128 * 2 ** 20;

type Row = Record<string, unknown>;

export function assertResultSize(byteCount: number): void {
  if (byteCount <= MAX_RESULT_BYTES) return;
  throw new ContrailError(
    'LIMIT_EXCEEDED',
    `A query of the store returned too many bytes: the limit is ${MAX_RESULT_BYTES}. Narrow the time range or the filter.`,
  );
}

export function getBuffers(encoded: EncodedRows): ArrayBuffer[] {
  return encoded.format === 'json' ? encoded.blocks : encoded.chunks.map(({ buffer }) => buffer);
}

export function decodeText(blocks: readonly ArrayBuffer[]): string {
  return Buffer.concat(blocks.map((block) => new Uint8Array(block))).toString();
}

/** Objects keyed by the select list's names. Every number is a plain one, as in Druid's JSON. */
export async function decodeRows(encoded: EncodedRows): Promise<unknown[]> {
  if (encoded.format === 'json') return JSON.parse(decodeText(encoded.blocks));
  const { names, chunks } = encoded;
  // Parsed, because V8 makes a slow dictionary of an object that is given many keys one by one.
  const blank: Row = JSON.parse(JSON.stringify(Object.fromEntries(names.map((name) => [name, null]))));
  const rows: Row[] = [];
  await forEachSlice(chunks, 1, ([{ rowCount, buffer, columns }]) => {
    const chunkRows = Array.from({ length: rowCount }, () => ({ ...blank }));
    columns.forEach((column, index) => decodeColumn(column, buffer, chunkRows, names[index]));
    rows.push(...chunkRows);
  });
  return rows;
}

export function isValid(validity: Uint8Array, index: number): boolean {
  return (validity[index >> 3] & (1 << (index & 7))) !== 0;
}

function decodeColumn(column: EncodedColumn, buffer: ArrayBuffer, rows: Row[], name: string): void {
  if (column.type === 'decoded') return rows.forEach((row, index) => (row[name] = column.values[index]));
  const validity = new Uint8Array(buffer, column.validityOffset);
  const readValue = createValueReader(column, buffer);
  for (let index = 0; index < rows.length; index++) if (isValid(validity, index)) rows[index][name] = readValue(index);
}

/** The reader must be called for each valid row, in order. */
function createValueReader(
  column: Exclude<EncodedColumn, { type: 'decoded' }>,
  buffer: ArrayBuffer,
): (index: number) => unknown {
  const view = new DataView(buffer, column.dataOffset);
  if (column.type !== 'string') {
    if (column.type === 'float64') return (index) => view.getFloat64(index * 8, true);
    if (column.type === 'int8') return (index) => view.getInt8(index);
    return (index) => view.getInt32(index * 8 + 4, true) * 2 ** 32 + view.getUint32(index * 8, true);
  }

  const bytes = Buffer.from(buffer);
  let { overflowOffset } = column;
  const previous = { start: 0, length: 0, value: '' };
  return (index) => {
    const length = view.getUint32(index * STRING_RECORD_BYTES, true);
    const isInline = length <= MAX_INLINE_STRING_BYTES;
    const start = isInline ? column.dataOffset + index * STRING_RECORD_BYTES + 4 : overflowOffset;
    if (!isInline) overflowOffset += length;
    // Most columns repeat the value of the row before, and comparing costs less than decoding.
    let remaining = length === previous.length ? length : -1;
    while (remaining > 0 && bytes[start + remaining - 1] === bytes[previous.start + remaining - 1]) remaining--;
    if (remaining === 0) return previous.value;
    previous.start = start;
    previous.length = length;
    return (previous.value = bytes.toString('utf8', start, start + length));
  };
}
