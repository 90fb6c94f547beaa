import {
  BIGINT,
  DOUBLE,
  type DuckDBBlobValue,
  type DuckDBResult,
  type DuckDBType,
  type DuckDBValue,
  LIST,
  listValue,
  VARCHAR,
} from '@duckdb/node-api';
import { ContrailError } from '../../model/contrail-error.js';
import { yieldIfOverBudget } from '../../util/event-loop.js';
import { FairQueue, type Owner } from '../../util/fair-queue.js';
import { assertResultSize, type EncodedChunk, type EncodedRows } from '../encoded-rows.js';
import type { Parameter, Statement } from '../sql.js';
import { tooLarge } from '../sql-reader.js';
import { encodeChunk } from './encode-chunk.js';
import type { Database } from './open-database.js';

/** An interrupt that comes between two steps of a query is lost, so it is repeated. */
const INTERRUPT_INTERVAL_MS = 20;
/** About a megabyte of messages. */
const ROWS_PER_JSON_BLOCK = 500;

interface Query<Result> extends Pick<Statement, 'text'> {
  parameters: readonly Parameter[];
  owner: Owner;
  signal?: AbortSignal;
  read: (result: DuckDBResult) => Promise<Result>;
}

/** Queries of what is committed, each on a connection of its own. */
export class DuckDbReads {
  private readonly queue: FairQueue;
  private readonly closing = new AbortController();
  private readonly running = new Set<Promise<unknown>>();

  /** Each of the `concurrency` queries holds a thread of libuv's pool while it runs. */
  constructor(
    private readonly database: Database,
    concurrency: number,
  ) {
    this.queue = new FairQueue(concurrency);
  }

  rows({ text, parameters, isBulkRead }: Statement, signal: AbortSignal, owner: Owner): Promise<EncodedRows> {
    if (isBulkRead) return this.enqueue({ text: selectAsJson(text), parameters, owner, signal, read: readJson });
    const read = async (result: DuckDBResult): Promise<EncodedRows> => {
      const typeIds = result.columnTypes().map(({ typeId }) => typeId);
      const chunks: EncodedChunk[] = [];
      let byteCount = 0;
      for await (const chunk of result) {
        signal.throwIfAborted();
        chunks.push(await encodeChunk(chunk, typeIds));
        assertResultSize((byteCount += chunks.at(-1)!.buffer.byteLength));
      }
      return { format: 'columns', names: result.columnNames(), chunks };
    };
    return this.enqueue({ text, parameters, owner, signal, read });
  }

  values(text: string, parameters: readonly Parameter[]): Promise<DuckDBValue[][]> {
    const read = async (result: DuckDBResult): Promise<DuckDBValue[][]> =>
      (await Array.fromAsync(result, (chunk) => yieldIfOverBudget().then(() => chunk.getRows()))).flat();
    return this.enqueue({ text, parameters, owner: ['log'], read });
  }

  async close(): Promise<void> {
    this.closing.abort(new ContrailError('UNAVAILABLE', 'The server is stopping. Try again.'));
    await Promise.allSettled(this.running);
  }

  private enqueue<Result>(query: Query<Result>): Promise<Result> {
    const result = this.queue.run(query.owner, query.signal, () => this.run(query));
    this.running.add(result);
    return result.finally(() => this.running.delete(result));
  }

  private async run<Result>({ text, parameters, signal, read }: Query<Result>): Promise<Result> {
    const signals = [this.closing.signal, signal];
    for (const each of signals) each?.throwIfAborted();
    const connection = await this.database.connect();
    const watch = setInterval(
      () => signals.some((each) => each?.aborted) && connection.interrupt(),
      INTERRUPT_INTERVAL_MS,
    );
    try {
      const bound = parameters.map(bind);
      const [values, types] = [bound.map(([value]) => value), bound.map(([, type]) => type)];
      const result = await connection.run(text, values, types);
      return await read(result).finally(() => result.closeSync());
    } catch (error) {
      this.closing.signal.throwIfAborted();
      throw /Out of Memory Error/.test((error as Error).message) ? tooLarge(error) : error;
    } finally {
      clearInterval(watch);
      connection.closeSync();
    }
  }
}

/** Each long string of a result takes a native call on the main thread, so DuckDB joins many rows into one. */
function selectAsJson(text: string): string {
  return `
    SELECT encode(string_agg(json, ','))
    FROM (SELECT to_json(found) AS json, row_number() OVER () // ${ROWS_PER_JSON_BLOCK} AS block FROM (${text}) found)
    GROUP BY block`;
}

async function readJson(result: DuckDBResult): Promise<EncodedRows> {
  const parts: Uint8Array[] = [];
  let byteCount = 0;
  for await (const chunk of result) {
    for (let index = 0; index < chunk.rowCount; index++) {
      await yieldIfOverBudget();
      const { bytes } = chunk.getColumnVector(0).getItem(index) as DuckDBBlobValue;
      assertResultSize((byteCount += bytes.length));
      parts.push(new TextEncoder().encode(parts.length === 0 ? '[' : ','), new Uint8Array(bytes));
    }
  }
  parts.push(new TextEncoder().encode(parts.length === 0 ? '[]' : ']'));
  return { format: 'json', blocks: parts.map(({ buffer }) => buffer as ArrayBuffer) };
}

function bind(parameter: Parameter): [DuckDBValue, DuckDBType] {
  if (typeof parameter === 'string') return [parameter, VARCHAR];
  if (typeof parameter !== 'object' || parameter instanceof Date) {
    const number = Number(parameter);
    return Number.isSafeInteger(number) ? [BigInt(number), BIGINT] : [number, DOUBLE];
  }
  if (parameter.every(Number.isSafeInteger)) return [listValue(parameter.map(BigInt)), LIST(BIGINT)];
  return [listValue(parameter), LIST(typeof parameter[0] === 'string' ? VARCHAR : DOUBLE)];
}
