import type { Logger } from 'pino';
import { ContrailError } from '../../model/contrail-error.js';
import { pause } from '../pause.js';
import { KafkaError } from './client/kafka-error.js';

/** Above a rebalance after a crash, and above a transaction's timeout. */
export const STALLED_AFTER_MS = 30_000;
/** A moved leader or a fenced producer fails a step or two, and is no reason to take a server out of service. */
const FAILING_AFTER_MS = 3000;
const FIRST_PAUSE_MS = 50;
const LONGEST_PAUSE_MS = 1000;

/** A loop that runs for as long as the process does. It is judged by its progress, since it can also hang. */
export class Activity {
  private progressAtMs = performance.now();
  private failure: { reason: string; sinceMs: number } | null = null;
  private pauseMs = FIRST_PAUSE_MS;

  constructor(
    private readonly name: string,
    private readonly logger: Logger,
    readonly end: () => void,
  ) {}

  /** It has done some work, or has seen that there is none. */
  progressed(): void {
    if (this.problem()) this.logger.info(`${this.name} has recovered`);
    this.progressAtMs = performance.now();
    this.failure = null;
    this.pauseMs = FIRST_PAUSE_MS;
  }

  /** Notes a failed step, and waits before the next try. */
  async failed(error: unknown, signal: AbortSignal): Promise<void> {
    if (signal.aborted) return;
    const isExpected = error instanceof ContrailError;
    const reason = isExpected ? error.message : `${this.name} is failing. See the server's log.`;
    if (reason !== this.failure?.reason) {
      const level = error instanceof KafkaError && error.passing ? 'debug' : isExpected ? 'warn' : 'error';
      const detail = isExpected ? { cause: (error.cause as Error | undefined)?.message } : { err: error };
      this.logger[level](detail, `${this.name} will try again: ${reason}`);
    }
    this.failure = { reason, sinceMs: this.failure?.sinceMs ?? performance.now() };
    await pause(this.pauseMs, signal);
    this.pauseMs = Math.min(2 * this.pauseMs, LONGEST_PAUSE_MS);
  }

  problem(): string | null {
    const nowMs = performance.now();
    if (this.failure && nowMs - this.failure.sinceMs > FAILING_AFTER_MS) return this.failure.reason;
    return nowMs - this.progressAtMs > STALLED_AFTER_MS ? `${this.name} is making no progress.` : null;
  }
}

export class Health {
  private readonly activities = new Set<Activity>();
  /** When each reported problem expires. */
  private readonly reportedUntilMs = new Map<string, number>();

  constructor(private readonly logger: Logger) {}

  begin(name: string): Activity {
    const activity: Activity = new Activity(name, this.logger, () => this.activities.delete(activity));
    this.activities.add(activity);
    return activity;
  }

  /** Runs `step` again and again until `signal` aborts, and waits out its failures. */
  async repeat(name: string, signal: AbortSignal, step: (activity: Activity) => Promise<void>): Promise<void> {
    const activity = this.begin(name);
    while (!signal.aborted) await step(activity).catch((error: unknown) => activity.failed(error, signal));
    activity.end();
  }

  /** Fails readiness for the next `durationMs`. */
  reportProblem(problem: string, durationMs: number): void {
    this.reportedUntilMs.set(problem, performance.now() + durationMs);
  }

  problems(): string[] {
    for (const [problem, untilMs] of this.reportedUntilMs)
      if (untilMs < performance.now()) this.reportedUntilMs.delete(problem);
    return [...[...this.activities].flatMap((activity) => activity.problem() ?? []), ...this.reportedUntilMs.keys()];
  }
}
