import type { Clock } from '../../model/period.js';

/** A check that many callers share: one run at a time, and none while the last result is recent enough. */
export class SharedCheck<Result> {
  private last: { startedMs: number; result: Result } | null = null;
  private running: Promise<void> | null = null;

  constructor(
    private readonly run: () => Promise<Result>,
    private readonly clock: Clock,
  ) {}

  /** The result of a run that started at this instant or later. */
  async since(startedMs: number): Promise<Result> {
    const known = this.last;
    if (known && known.startedMs >= startedMs) return known.result;
    // A run in progress may have started too early; the one after it has not, whatever the clock does.
    if (this.running) await this.running;
    if (!this.last || this.last.startedMs < startedMs) await (this.running ??= this.runOnce());
    return this.last!.result;
  }

  private async runOnce(): Promise<void> {
    const startedMs = this.clock();
    try {
      this.last = { startedMs, result: await this.run() };
    } finally {
      this.running = null;
    }
  }
}
