import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import { ERROR_CODES } from '../../model/contrail-error.js';

/**
 * What /metrics serves. Every label comes from a closed list of ours: one that callers or receivers could choose would
 * grow without bound, and would name receivers to viewers.
 */
export class Metrics {
  readonly registry = new Registry();

  readonly countResponse = this.counter('http_responses', 'HTTP responses, by status code.', 'status');
  readonly countOperation = this.counter('operations', 'GraphQL operations admitted.', 'type');
  readonly countError = this.counter('errors', 'Errors sent to callers, by code.', 'code', [
    ...ERROR_CODES,
    'INTERNAL_SERVER_ERROR',
  ]);

  private readonly sqlSeconds = new Histogram({
    name: 'contrail_sql_duration_seconds',
    help: "The time until a caller's SQL query is answered, fails or is cancelled.",
    buckets: [0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 30],
    registers: [this.registry],
  });

  constructor() {
    collectDefaultMetrics({ register: this.registry });
  }

  /** Gives the function that stops the watch. */
  timeSql(): () => void {
    return this.sqlSeconds.startTimer();
  }

  /** Read at each scrape: the counts since the start, by the value of one label. */
  totals(name: string, help: string, label: string, read: () => Iterable<[string | number, number]>): void {
    new Counter({
      name: `contrail_${name}_total`,
      help,
      labelNames: [label],
      registers: [this.registry],
      collect() {
        this.reset();
        for (const [value, count] of read()) this.inc({ [label]: value }, count);
      },
    });
  }

  /** Read at each scrape. A value that is unknown is NaN, since 0 would say that all is well. */
  gauge(name: string, help: string, read: () => number | null | Promise<number | null>): void {
    new Gauge({
      name: `contrail_${name}`,
      help,
      registers: [this.registry],
      async collect() {
        this.set((await read()) ?? NaN);
      },
    });
  }

  /**
   * Counts in a plain map, since prom-client hashes the labels on every increment. `expected` values start at 0, or
   * an alert on their increase would miss the first.
   */
  private counter(
    name: string,
    help: string,
    label: string,
    expected: string[] = [],
  ): (value: string | number) => void {
    const counts = new Map<string | number, number>(expected.map((value) => [value, 0]));
    this.totals(name, help, label, () => counts);
    return (value) => void counts.set(value, (counts.get(value) ?? 0) + 1);
  }
}
