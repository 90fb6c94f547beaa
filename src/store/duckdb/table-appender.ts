import { BLOB, DOUBLE, type DuckDBConnection, DuckDBDataChunk, VARCHAR } from '@duckdb/node-api';
import bindings from '@duckdb/node-bindings';
import { forEachSlice, yieldIfOverBudget } from '../../util/event-loop.js';

/** DuckDB narrows a number for an integer column, exactly, and for less than a BigInt costs to make. */
const TYPES = { text: VARCHAR, bytes: BLOB, number: DOUBLE };
const CHUNK_ROWS = bindings.vector_size();
/** Filling this many messages blocks the event loop for about 4 ms, as does flushing a chunk. */
const FILL_ROWS = 512;

interface AppendedColumn<Row> {
  kind: keyof typeof TYPES;
  /** A boolean is stored as 0 or 1. */
  of(row: Row): string | Uint8Array | number | boolean | null;
}

const numbers = new Float64Array(CHUNK_ROWS);
const validity = new Uint8Array(CHUNK_ROWS / 8);

/** Appends by column, since a native call for each number and each null would take an eighth of an import's time. */
export class TableAppender<Row> {
  /** Reused, as only the collector would free it, and does not know its size. */
  private readonly chunk: DuckDBDataChunk;

  constructor(
    private readonly table: string,
    private readonly columns: readonly AppendedColumn<Row>[],
  ) {
    this.chunk = DuckDBDataChunk.create(columns.map(({ kind }) => TYPES[kind]));
  }

  /** Call it in a transaction: the chunks before a failure have been flushed. */
  async append(connection: DuckDBConnection, rows: readonly Row[]): Promise<void> {
    const appender = await connection.createAppender(this.table);
    try {
      for (let first = 0; first < rows.length; first += CHUNK_ROWS) {
        await forEachSlice(rows.slice(first, first + CHUNK_ROWS), FILL_ROWS, (slice) => {
          this.fill(slice);
          appender.appendDataChunk(this.chunk);
        });
        await yieldIfOverBudget();
        appender.flushSync();
      }
    } finally {
      // Rows left by a failure must not be flushed later, into another transaction.
      appender.clear();
      appender.closeSync();
    }
  }

  private fill(rows: readonly Row[]): void {
    this.chunk.reset();
    this.chunk.rowCount = rows.length;
    this.columns.forEach((column, at) =>
      fillVector(bindings.data_chunk_get_vector(this.chunk.chunk, at), column, rows),
    );
  }
}

/** Through the bindings, since the client's own vectors do BigInt arithmetic for each value. */
function fillVector<Row>(vector: bindings.Vector, { kind, of }: AppendedColumn<Row>, rows: readonly Row[]): void {
  validity.fill(0);
  for (let index = 0; index < rows.length; index++) {
    const value = of(rows[index]);
    if (value === null) continue;
    validity[index >> 3] |= 1 << (index & 7);
    if (kind === 'number') numbers[index] = Number(value);
    else if (kind === 'text') bindings.vector_assign_string_element(vector, index, value as string);
    else bindings.vector_assign_string_element_len(vector, index, value as Uint8Array);
  }
  if (kind === 'number')
    bindings.copy_data_to_vector(vector, 0, numbers.buffer, 0, rows.length * numbers.BYTES_PER_ELEMENT);
  bindings.vector_ensure_validity_writable(vector);
  bindings.copy_data_to_vector_validity(vector, 0, validity.buffer, 0, validity.length);
}
