import { LRUCache } from 'lru-cache';
import { ContrailError } from '../../model/contrail-error.js';
import { SECOND_MS } from '../../model/period.js';
import { LIMITS } from '../limits.js';
import type { Identity } from './gate.js';

type Payer = Pick<Identity, 'role' | 'name' | 'address'>;

/** The least recently seen caller is forgotten first, and would have saved up a full burst anyway. */
const CALLERS_REMEMBERED = 50_000;

export class RateLimited extends ContrailError {
  constructor(
    reason: string,
    readonly retryAfterSeconds: number,
  ) {
    super('LIMIT_EXCEEDED', `${reason} Try again in ${retryAfterSeconds} s.`);
  }
}

/** Units of work per caller, with bursts. A caller is a name at an address, since a public page shares one token. */
export class RateLimiter {
  /** When each caller will have paid off what it has spent. */
  private readonly paidOffAtMs = new LRUCache<string, number>({ max: CALLERS_REMEMBERED });

  constructor(
    private readonly perSecond: number = LIMITS.requestsPerSecond,
    private readonly reason = `Too many requests: the limit is ${perSecond} a second, and a costly one counts as several.`,
  ) {}

  /** Refuses a caller who has used up its burst. The request that uses it up runs, however much it counts for. */
  spend(caller: Payer, units: number, overdraftSeconds = 0): void {
    this.assertAllowed(caller, overdraftSeconds);
    this.charge(caller, units);
  }

  assertAllowed(caller: Payer, overdraftSeconds = 0): void {
    if (caller.role === 'OPERATOR') return;
    const waitSeconds = this.owedMs(caller) / SECOND_MS - LIMITS.burstSeconds;
    if (waitSeconds > overdraftSeconds) throw new RateLimited(this.reason, Math.ceil(waitSeconds));
  }

  /** For work that is already done, and so cannot be refused. Returns the milliseconds until the caller is allowed more. */
  charge(caller: Payer, units: number): number {
    if (caller.role === 'OPERATOR') return 0;
    const owedMs = this.owedMs(caller) + (units * SECOND_MS) / this.perSecond;
    this.paidOffAtMs.set(callerKey(caller), performance.now() + owedMs);
    return Math.max(0, owedMs - LIMITS.burstSeconds * SECOND_MS);
  }

  private owedMs(caller: Payer): number {
    return Math.max(0, (this.paidOffAtMs.get(callerKey(caller)) ?? 0) - performance.now());
  }
}

export function callerKey({ address, name }: Payer): string {
  return `${address} ${name}`;
}
