import { ContrailError } from '../../src/model/contrail-error.js';
import type { Period } from '../../src/model/period.js';
import type { ImportProtocol, Lease, LeaseRequest } from './import-destination.js';
import { LEASE_DURATION_MS } from './import-registry.js';

const RENEWAL_INTERVAL_MS = LEASE_DURATION_MS / 3;

/** Keeps an acquired lease active until `stopRenewing`. */
export class LeaseRenewer {
  readonly #timer: NodeJS.Timeout;
  #renewedAtMs = Date.now();
  #renewal: Promise<void> | null = null;
  #isLost = false;

  constructor(
    private readonly destination: ImportProtocol,
    private readonly source: string,
    private readonly request: LeaseRequest & { period: Period },
    private readonly lease: Lease,
  ) {
    // A failed renewal is repeated, and its error thrown, by the next `assertHeld`.
    this.#timer = setInterval(() => this.#renew().catch(() => {}), RENEWAL_INTERVAL_MS).unref();
  }

  /** Call it before each write. */
  async assertHeld(): Promise<void> {
    if (Date.now() - this.#renewedAtMs > 2 * RENEWAL_INTERVAL_MS) await this.#renew();
    if (!this.#isLost) return;
    throw new ContrailError(
      'BAD_USER_INPUT',
      'Another import for this receiver and period started while this one was interrupted. Run this import again: ' +
        'it skips the lines that are stored.',
    );
  }

  async stopRenewing(): Promise<void> {
    clearInterval(this.#timer);
    await this.#renewal?.catch(() => {});
  }

  #renew(): Promise<void> {
    if (this.#isLost) return Promise.resolve();
    const requestedAtMs = Date.now();
    this.#renewal ??= this.destination
      .renewLease(this.source, { ...this.request, acquiredAtMs: this.lease.acquiredAtMs })
      .then((isHeld) => {
        this.#isLost = !isHeld;
        this.#renewedAtMs = requestedAtMs;
      })
      .finally(() => (this.#renewal = null));
    return this.#renewal;
  }
}
