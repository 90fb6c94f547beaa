import type { WriteStream } from 'node:tty';

const BAR_COLUMNS = 24;
/** For a terminal that does not know its width. */
const DEFAULT_COLUMNS = 80;
const CLEAR_LINE = '\r\x1b[K';

/** Draws only on a terminal, so that a log of the command stays readable. */
export class ProgressBar {
  constructor(
    private readonly label: string,
    private readonly output: Pick<WriteStream, 'isTTY' | 'columns' | 'write'>,
  ) {}

  show(doneCount: number, totalCount: number): void {
    const share = doneCount / totalCount;
    const bar = '█'.repeat(Math.floor(share * BAR_COLUMNS)).padEnd(BAR_COLUMNS, '░');
    const counts = `${doneCount.toLocaleString('en')} of ${totalCount.toLocaleString('en')} lines`;
    this.draw(`${bar} ${String(Math.floor(share * 100)).padStart(3)}%  ${counts}  ${this.label}`);
  }

  say(text: string): void {
    this.clear();
    this.output.write(`${text}\n`);
  }

  clear(): void {
    this.draw('');
  }

  private draw(text: string): void {
    if (this.output.isTTY) this.output.write(CLEAR_LINE + text.slice(0, (this.output.columns || DEFAULT_COLUMNS) - 1));
  }
}
