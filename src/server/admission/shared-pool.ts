import type { Caller } from '../../model/role.js';

/**
 * A server-wide capacity, accounted by token name over all addresses. A name may take more only while it holds less
 * than is free, so it gets about half of what the others leave and cannot exhaust the pool. Operators can use all of it.
 */
export class SharedPool {
  private readonly heldByName = new Map<string, number>();
  private heldTotal = 0;

  constructor(private readonly capacity: number) {}

  hasCapacityFor({ role, name }: Caller): boolean {
    const held = role === 'OPERATOR' ? 0 : (this.heldByName.get(name) ?? 0);
    return held < this.capacity - this.heldTotal;
  }

  /** Returns the function that releases `amount`. Call it once. */
  acquire({ name }: Caller, amount: number): () => void {
    this.addHeld(name, amount);
    return () => this.addHeld(name, -amount);
  }

  private addHeld(name: string, amount: number): void {
    this.heldTotal += amount;
    const held = (this.heldByName.get(name) ?? 0) + amount;
    if (held > 0) this.heldByName.set(name, held);
    else this.heldByName.delete(name);
  }
}
