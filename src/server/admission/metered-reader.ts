import type { Sql } from '../../store/sql.js';
import type { Reader } from '../../store/store.js';
import type { Table } from '../../store/tables/table.js';
import { LIMITS } from '../limits.js';
import { overLimit } from './over-limit.js';

/** The reader of one execution. It counts the rows that are really read, which the cost could only estimate. */
export class MeteredReader implements Reader {
  private opened?: Reader;
  private rowCount = 0;

  /** `open` waits for the first use, since live operations never read. */
  constructor(private readonly open: () => Reader) {}

  async rows<Row>(query: Sql): Promise<Row[]> {
    this.checkRowCount();
    const rows = await this.reader.rows<Row>(query);
    this.rowCount += rows.length;
    this.checkRowCount();
    return rows;
  }

  storedUntilMs(table: Table): Promise<number> {
    return this.reader.storedUntilMs(table);
  }

  keptSinceMs(table: Table): number {
    return this.reader.keptSinceMs(table);
  }

  private get reader(): Reader {
    return (this.opened ??= this.open());
  }

  private checkRowCount(): void {
    if (this.rowCount > LIMITS.rows) {
      throw overLimit('The answer needs too many rows', LIMITS.rows, 'Ask for a shorter time or fewer aircraft.');
    }
  }
}
