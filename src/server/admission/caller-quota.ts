import type { Identity } from './gate.js';
import { callerKey } from './rate-limiter.js';

/** How much of something each caller holds at present. Operators have no limit. */
export class CallerQuota {
  private readonly held = new Map<string, number>();

  constructor(
    private readonly limit: () => number,
    private readonly refusal: (total: number) => Error,
  ) {}

  /** Throws the refusal if `take` would. */
  check(caller: Identity, amount: number): void {
    const total = (this.held.get(callerKey(caller)) ?? 0) + amount;
    if (caller.role !== 'OPERATOR' && total > this.limit()) throw this.refusal(total);
  }

  /** Throws the refusal, or gives the function to call, once, to give `amount` back. */
  take(caller: Identity, amount: number): () => void {
    if (caller.role === 'OPERATOR') return () => {};
    this.check(caller, amount);
    const key = callerKey(caller);
    this.add(key, amount);
    return () => this.add(key, -amount);
  }

  private add(key: string, amount: number): void {
    const total = (this.held.get(key) ?? 0) + amount;
    if (total > 0) this.held.set(key, total);
    else this.held.delete(key);
  }
}
