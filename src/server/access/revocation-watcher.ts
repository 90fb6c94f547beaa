import { EventEmitter } from 'node:events';
import type { Logger } from 'pino';
import { readRevocationsByKey, type Revocation, RevocationIndex } from '../../../ingest/token-registry.js';
import type { Control } from '../../log/log.js';
import { ContrailError } from '../../model/contrail-error.js';
import { SECOND_MS } from '../../model/period.js';
import type { Credential } from './authenticator.js';
import { flushPendingTokens } from './pending-tokens.js';

/** A revocation must reach every process within 5 s, which leaves time for a slow or failed read. */
const POLL_INTERVAL_MS = SECOND_MS;
/** The server listens even if the control store is unreachable. */
const FIRST_READ_TIMEOUT_MS = 3 * SECOND_MS;
const NOT_LOADED = 'The token revocations have not been read from the control store yet.';

/** Every revocation that this process has read from the control store. Emits `change` when it reads a new one. */
export class RevocationWatcher extends EventEmitter<{ change: [] }> {
  private index: RevocationIndex | null = null;
  private readonly revocations = new Map<string, Revocation>();
  private readonly closing = new AbortController();

  constructor(
    private readonly control: Control,
    private readonly logger: Logger,
  ) {
    super();
  }

  /**
   * Polls until `close`, and resolves after the first read or FIRST_READ_TIMEOUT_MS. It also moves the pending token
   * records of `dataDirectory` to the control store.
   */
  async start(dataDirectory?: string): Promise<void> {
    const { promise: timeout, resolve } = Promise.withResolvers<void>();
    const steps = [this.poll('synchronize the token revocations', () => this.refresh())];
    if (dataDirectory) {
      steps.push(this.poll('store the pending token records', () => flushPendingTokens(dataDirectory, this.control)));
    }
    const timer = setTimeout(resolve, FIRST_READ_TIMEOUT_MS);
    await Promise.race([Promise.all(steps), timeout]);
    clearTimeout(timer);
  }

  /** Throws UNAVAILABLE for a revocable credential until the first read succeeds. A later outage keeps the last copy. */
  isRevoked(credential: Credential): boolean {
    if (credential.issuedAtMs === null) return false;
    if (!this.index) throw new ContrailError('UNAVAILABLE', `${NOT_LOADED} Retry later.`);
    return this.index.findRevocationTimeMs(credential as Credential & { issuedAtMs: number }) !== null;
  }

  getReadinessErrors(): string[] {
    return this.index ? [] : [NOT_LOADED];
  }

  close(): void {
    this.closing.abort();
  }

  /** Writes back the revocations that a replaced or restored control store lacks, so that other processes read them. */
  private async refresh(): Promise<void> {
    const stored = await readRevocationsByKey(this.control);
    const previousCount = this.revocations.size;
    for (const [key, revocation] of stored) this.revocations.set(key, revocation);
    if (!this.index || this.revocations.size > previousCount) {
      this.index = new RevocationIndex([...this.revocations.values()]);
      this.emit('change');
    }
    for (const [key, revocation] of this.revocations) {
      if (!stored.has(key)) await this.control.set(key, revocation);
    }
  }

  /** Repeats `step` until `close`, and logs the first failure of each outage. Resolves after the first attempt. */
  private async poll(description: string, step: () => Promise<void>): Promise<void> {
    const { signal } = this.closing;
    let isFailing = false;
    const attempt = async (): Promise<void> => {
      try {
        await step();
        isFailing = false;
      } catch (err) {
        if (!isFailing && !signal.aborted) this.logger.warn({ err }, `Cannot ${description}; retrying`);
        isFailing = true;
      }
      // Unreferenced, so that a server that fails to start can exit.
      setTimeout(() => signal.aborted || attempt(), POLL_INTERVAL_MS).unref();
    };
    await attempt();
  }
}
