import type { WorkMeter } from '../../live/streams/airspace-updates.js';
import type { QueryTrace, RowSource } from '../../store/store.js';
import type { Owner } from '../../util/fair-queue.js';
import { LIMITS } from '../limits.js';
import type { Metrics } from '../monitoring/metrics.js';
import type { Identity } from './gate.js';
import { callerKey, type RateLimiter } from './rate-limiter.js';

/** Without it, a caller at its limit would be admitted and then refused halfway, at every retry. */
const OVERDRAFT_SECONDS = LIMITS.burstSeconds;
/** This many rows count as one more request. */
const ROWS_PER_REQUEST = 2000;
/** Less is not charged until it adds up, which saves a small operation the look-up. */
const MIN_CHARGE_MS = 1;

/** The server's limits on each caller's rate of work. */
export interface Meters {
  requests: RateLimiter;
  /** In milliseconds of the main thread. */
  work: RateLimiter;
  metrics: Metrics;
}

/** Charges one operation's real work to its caller. */
export class CallerAccount implements WorkMeter {
  /** Whether the operation reads the messages behind live states and positions. */
  readsProvenance = false;
  /** Null unless the request asked to see the SQL. */
  traces: QueryTrace[] | null = null;
  #unchargedMs = 0;
  #throttledUntilMs = 0;

  /** `signal` aborts when the client leaves, and when a subscription ends. */
  constructor(
    readonly caller: Identity,
    private readonly query: string,
    readonly signal: AbortSignal,
    private readonly meters: Meters,
  ) {}

  /** With the query's text, so that a caller's other operations do not wait behind many runs of a heavy one. */
  get owner(): Owner {
    return [callerKey(this.caller), this.query];
  }

  /** A subscription is admitted once and may read on every event, so each SQL call counts as a request. */
  meterSource(source: RowSource): RowSource {
    return {
      ...source,
      execute: async (statement, signal, owner) => {
        this.meters.requests.spend(this.caller, 1, OVERDRAFT_SECONDS);
        const stopTimer = this.meters.metrics.timeSql();
        return source.execute(statement, signal, owner).finally(stopTimer);
      },
    };
  }

  recordQuery(trace: QueryTrace): void {
    this.meters.requests.charge(this.caller, trace.rowCount / ROWS_PER_REQUEST);
    this.traces?.push(trace);
  }

  chargeWork(durationMs: number): void {
    if ((this.#unchargedMs += durationMs) < MIN_CHARGE_MS) return;
    const waitMs = this.meters.work.charge(this.caller, this.#unchargedMs);
    this.#unchargedMs = 0;
    this.#throttledUntilMs = waitMs > 0 ? performance.now() + waitMs : 0;
  }

  getThrottleMs(): number {
    return this.#throttledUntilMs && Math.max(0, this.#throttledUntilMs - performance.now());
  }

  /** The response's `extensions`, for what has run since the last call. */
  takeExtensions(): Record<string, unknown> | undefined {
    return this.traces ? { sql: this.traces.splice(0) } : undefined;
  }
}
