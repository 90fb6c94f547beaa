import { type DuckDBDataChunk, DuckDBDecimalValue, DuckDBTypeId } from '@duckdb/node-api';
import bindings from '@duckdb/node-bindings';
import { forEachSlice } from '../../util/event-loop.js';
import {
  type EncodedChunk,
  type EncodedColumn,
  isValid,
  MAX_INLINE_STRING_BYTES,
  STRING_RECORD_BYTES,
} from '../encoded-rows.js';

type RawType = Exclude<EncodedColumn['type'], 'decoded'>;

/** The types of the tables' columns. Other types come only from aggregates, and so in few rows. */
const RAW_TYPES: Partial<Record<DuckDBTypeId, { type: RawType; byteWidth: number }>> = {
  [DuckDBTypeId.TINYINT]: { type: 'int8', byteWidth: 1 },
  [DuckDBTypeId.BIGINT]: { type: 'int64', byteWidth: 8 },
  [DuckDBTypeId.DOUBLE]: { type: 'float64', byteWidth: 8 },
  [DuckDBTypeId.VARCHAR]: { type: 'string', byteWidth: STRING_RECORD_BYTES },
};

/** DuckDB omits the validity mask of a vector that has no null. */
const ALL_VALID = new Uint8Array(bindings.vector_size() / 8).fill(0xff);

/** Copies a chunk's vectors into one transferable buffer, without creating a JavaScript value for each cell. */
export async function encodeChunk(chunk: DuckDBDataChunk, typeIds: readonly DuckDBTypeId[]): Promise<EncodedChunk> {
  const { rowCount } = chunk;
  const parts: Uint8Array[] = [];
  let byteCount = 0;
  const append = (part: Uint8Array): number => {
    parts.push(part);
    return (byteCount += part.length) - part.length;
  };

  function encodeColumn(columnIndex: number): EncodedColumn {
    const typeId = typeIds[columnIndex];
    if (!RAW_TYPES[typeId]) return { type: 'decoded', values: chunk.getColumnValues(columnIndex).map(toPlainValue) };
    const { type, byteWidth } = RAW_TYPES[typeId];
    const vector = bindings.data_chunk_get_vector(chunk.chunk, columnIndex);
    const validity = bindings.vector_get_validity(vector, Math.ceil(rowCount / 64) * 8) ?? ALL_VALID;
    const data = bindings.vector_get_data(vector, rowCount * byteWidth);
    const offsets = { validityOffset: append(validity), dataOffset: append(data) };
    if (type !== 'string') return { type, ...offsets };

    const overflowOffset = byteCount;
    const records = new DataView(data.buffer, data.byteOffset);
    for (let index = 0; index < rowCount; index++) {
      if (isValid(validity, index) && records.getUint32(index * byteWidth, true) > MAX_INLINE_STRING_BYTES) {
        append(bindings.vector_get_string_data(vector, index)!);
      }
    }
    return { type, ...offsets, overflowOffset };
  }

  const columns: EncodedColumn[] = [];
  // A column of long strings takes a native call for each row.
  await forEachSlice(typeIds, 1, () => columns.push(encodeColumn(columns.length)));

  const bytes = new Uint8Array(byteCount);
  parts.reduce((offset, part) => (bytes.set(part, offset), offset + part.length), 0);
  return { rowCount, buffer: bytes.buffer, columns };
}

function toPlainValue(value: unknown): unknown {
  if (typeof value === 'bigint') return Number(value);
  return value instanceof DuckDBDecimalValue ? value.toDouble() : value;
}
