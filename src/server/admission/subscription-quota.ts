import { SECOND_MS } from '../../model/period.js';
import { argumentValues } from '../inputs/argument-values.js';
import { LIMITS } from '../limits.js';
import { CallerQuota } from './caller-quota.js';
import type { Identity } from './gate.js';
import type { OutlinedField } from './outline.js';
import { overLimit } from './over-limit.js';
import { SharedPool } from './shared-pool.js';

/** An update that costs this much counts as one more. A map of 5,000 aircraft stays below it. */
const COST_PER_UPDATE = 100_000;
/** At the shortest interval there is. The resolver refuses one below that, in better words. */
const MOST_UPDATES_PER_SECOND = 20;

/** A subscription is one request but works for as long as it runs, so it holds a share of its caller's quota till then. */
export class SubscriptionQuota {
  private readonly updates: CallerQuota;
  private readonly messageStreams = new CallerQuota(
    () => LIMITS.messageStreamsPerCaller,
    () =>
      overLimit('The caller runs too many `messages` subscriptions', LIMITS.messageStreamsPerCaller, 'End one first.'),
  );
  private readonly messageStreamPool = new SharedPool(LIMITS.messageStreams);

  constructor(requestsPerSecond: number = LIMITS.requestsPerSecond) {
    const limit = requestsPerSecond * LIMITS.updatesPerRequest;
    const advice = 'End one, or give a longer `intervalMs` or a smaller `first`.';
    this.updates = new CallerQuota(
      () => limit,
      (total) => overLimit(`The caller's subscriptions count as ${total} updates a second`, limit, advice),
    );
  }

  /** Throws LIMIT_EXCEEDED and holds nothing, or holds the subscription's share until `signal` aborts. */
  hold(caller: Identity, fields: OutlinedField[], updates: number, signal: AbortSignal): void {
    if (signal.aborted) return;
    this.updates.check(caller, updates);
    if (fields.some(({ coordinate }) => coordinate === 'Subscription.messages')) {
      this.messageStreams.check(caller, 1);
      if (!this.messageStreamPool.hasCapacityFor(caller)) {
        const advice = 'One token may hold half of those that other tokens leave free. End one, or retry later.';
        throw overLimit('The server runs too many `messages` subscriptions', LIMITS.messageStreams, advice);
      }
      signal.addEventListener('abort', this.messageStreams.take(caller, 1));
      signal.addEventListener('abort', this.messageStreamPool.acquire(caller, 1));
    }
    signal.addEventListener('abort', this.updates.take(caller, updates));
  }
}

/** What a subscription counts as. A stream with a longer interval than a second, or with none, counts as one a second. */
export function updatesPerSecond(fields: OutlinedField[], variables: Record<string, unknown>, cost: number): number {
  const rates = fields.map(({ definition, node }) => {
    const { intervalMs = SECOND_MS } = argumentValues(definition, node, variables);
    return Math.min(SECOND_MS / Number(intervalMs), MOST_UPDATES_PER_SECOND);
  });
  return Math.floor(Math.max(1, ...rates) * (1 + cost / COST_PER_UPDATE));
}
