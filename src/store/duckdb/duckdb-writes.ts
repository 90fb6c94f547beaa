import { statfs } from 'node:fs/promises';
import type { DuckDBConnection } from '@duckdb/node-api';
import pLimit from 'p-limit';
import { ContrailError } from '../../model/contrail-error.js';
import { refillReserve, releaseReserve } from './reserve-file.js';

/** A checkpoint that runs out of room stops DuckDB until a restart, so ingest stops while one still fits. */
const RESERVE_BYTES = 128 * 2 ** 20;
const NO_ROOM = /No space left|quota exceeded|File too large/i;
const FULL = 'The disk of the data folder is full, so no lines are taken. Free some space, or set --retention.';
const STOPPED = 'The embedded store stopped after a failed write. Nothing acknowledged is lost: restart Contrail.';

/** The one connection that writes: a transaction at a time, in the order asked. */
export class DuckDbWrites {
  private readonly inTurn = pLimit(1);
  private closed = false;
  private problem: string | null = null;
  private isReserveFull = false;

  constructor(
    private readonly connection: DuckDBConnection,
    private readonly folder: string,
  ) {}

  transaction<Result>(work: (connection: DuckDBConnection) => Promise<Result>): Promise<Result> {
    if (this.closed) return Promise.reject(new ContrailError('UNAVAILABLE', 'The server is stopping. Try again.'));
    return this.inTurn(async () => {
      try {
        await this.connection.run('BEGIN');
        const result = await work(this.connection);
        await this.connection.run('COMMIT');
        return result;
      } catch (error) {
        // A failed commit has rolled back already.
        await this.connection.run('ROLLBACK').catch(() => {});
        throw this.explained(error as Error);
      }
    });
  }

  /** A transaction of a few bytes, which draws on the reserve if the disk is full. */
  async controlTransaction(work: (connection: DuckDBConnection) => Promise<void>): Promise<void> {
    try {
      await this.transaction(work);
    } catch (error) {
      if ((error as Error).message !== FULL || !(await releaseReserve(this.folder))) throw error;
      this.isReserveFull = false;
      await this.transaction(work);
    }
  }

  /** Refuses while the disk is nearly full. Writes that free space, or are tiny, do not ask. */
  async requireRoom(): Promise<void> {
    const { bavail, bsize } = await statfs(this.folder);
    if (this.problem !== STOPPED) this.problem = bavail * bsize < RESERVE_BYTES ? FULL : null;
    if (this.problem) throw new ContrailError('UNAVAILABLE', this.problem);
    if (!this.isReserveFull) await refillReserve(this.folder);
    this.isReserveFull = true;
  }

  problems(): string[] {
    // A server that is not ready may be sent no more lines, so recovery cannot wait for one.
    if (this.problem === FULL) this.requireRoom().catch(() => {});
    return this.problem ? [this.problem] : [];
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.inTurn(() => this.connection.closeSync());
  }

  private explained(cause: Error): Error {
    if (/FATAL Error|has been invalidated/.test(cause.message)) this.problem = STOPPED;
    else if (NO_ROOM.test(cause.message)) this.problem = FULL;
    else return cause;
    return new ContrailError('UNAVAILABLE', this.problem, { cause });
  }
}
