import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import type { Logger } from 'pino';
import type { Journal } from '../../src/log/raw-record.js';

/** Keeps the latest value in memory, and writes it only while spooled lines exist that a restart would send again. */
export class FileJournal implements Journal {
  private getUnsavedValue: (() => unknown) | null = null;

  constructor(
    private readonly file: { path: string; mode: number },
    private readonly hasBacklog: () => boolean,
    private readonly logger: Logger,
  ) {}

  read<Value>(): Value | null {
    try {
      return JSON.parse(readFileSync(this.file.path, 'utf8')) as Value;
    } catch (err) {
      if ((err as NodeJS.ErrnoException).code !== 'ENOENT') {
        this.logger.warn({ err }, "The spool's journal cannot be read, so some lines may be stored twice");
      }
      return null;
    }
  }

  write(getValue: () => unknown): void {
    this.getUnsavedValue = getValue;
    if (this.hasBacklog()) this.flush();
  }

  /** Never throws: sending must go on when the disk is full, since that is what frees it. */
  flush(): void {
    if (!this.getUnsavedValue) return;
    const { path, mode } = this.file;
    try {
      writeFileSync(`${path}.tmp`, JSON.stringify(this.getUnsavedValue()), { flush: true, mode });
      renameSync(`${path}.tmp`, path);
      this.getUnsavedValue = null;
    } catch (err) {
      this.logger.warn({ err }, "The spool's journal cannot be written, so a restart may store some lines twice");
    }
  }
}
