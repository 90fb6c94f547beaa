import { ContrailError } from '../../model/contrail-error.js';
import type { Caller } from '../../model/role.js';
import { LIMITS } from '../limits.js';
import { SharedPool } from './shared-pool.js';

/** A smaller response holds no more than the kernel's send buffer does for its connection anyway. */
export const LARGE_RESPONSE_BYTES = 4 * 2 ** 20;
const MAX_UNSENT_BYTES = 4 * LIMITS.answerCharacters;

/** Bounds the memory of results that wait for their clients to read them, on both transports. */
export class SendBudget {
  readonly #pool = new SharedPool(MAX_UNSENT_BYTES);
  #unsentBytes = 0;

  get isHalfFree(): boolean {
    return this.#unsentBytes < MAX_UNSENT_BYTES / 2;
  }

  /** Throws UNAVAILABLE, or returns the function that releases `byteCount`. Further calls of that do nothing. */
  reserve(caller: Caller, byteCount: number): () => void {
    if (this.#unsentBytes + byteCount > MAX_UNSENT_BYTES || !this.#pool.hasCapacityFor(caller)) {
      throw new ContrailError('UNAVAILABLE', 'The server is busy sending other large answers. Try again shortly.');
    }
    this.#unsentBytes += byteCount;
    let releaseShare: (() => void) | null = this.#pool.acquire(caller, byteCount);
    return () => {
      if (!releaseShare) return;
      this.#unsentBytes -= byteCount;
      releaseShare();
      releaseShare = null;
    };
  }
}
