import { type ExecutionArgs, type ExecutionResult, type GraphQLError, locatedError } from 'graphql';
import type { SubscribePayload } from 'graphql-ws';
import type { IncomingMessage } from 'node:http';
import { FellBehind } from '../../live/fell-behind.js';
import type { RevocationWatcher } from '../access/revocation-watcher.js';
import type { CallerQuota } from '../admission/caller-quota.js';
import type { Gate, Identity } from '../admission/gate.js';
import { overLimit } from '../admission/over-limit.js';
import { LIMITS } from '../limits.js';
import { CLOSE_CODES } from './close-codes.js';
import { deliver } from './deliver.js';
import type { Delivery } from './next-frames.js';
import type { Wire } from './wire.js';

/** A longer delay would make `setTimeout` fire at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;
/** Every frame repeats the id. The stock client's are UUIDs. */
const ID_LIMIT_CHARACTERS = 256;

/** What graphql-ws iterates. It yields nothing, because `deliver` writes the frames; it ends when the operation does. */
export type Run = AsyncIterableIterator<ExecutionResult>;

/** One socket's caller and operations, from its handshake until nothing of it is left. */
export class Session {
  readonly #running = new Set<AbortController>();
  #identity: Identity | undefined;
  #release: (() => void) | undefined;
  #expiry: NodeJS.Timeout | undefined;

  constructor(
    readonly wire: Wire,
    private readonly gate: Gate,
    private readonly quota: CallerQuota,
    private readonly revocations: RevocationWatcher,
  ) {}

  get operationCount(): number {
    return this.#running.size;
  }

  /** Whether the caller is let in. If not, the socket is closed with the reason. */
  async connect(authorization: unknown, request: IncomingMessage): Promise<boolean> {
    try {
      this.#identity = await this.gate.identify(authorization, request);
      // A revocation that was read during `identify` found no identity on this session.
      this.closeIfRevoked();
      if (!this.wire.isOpen) return false;
      this.#release = this.quota.take(this.#identity, 1);
      if (this.#identity.expiresAtMs !== null) this.#expireAt(this.#identity.expiresAtMs);
      return true;
    } catch (error) {
      const { message, extensions } = this.gate.formatError(error);
      const code = extensions?.code === 'UNAUTHENTICATED' ? CLOSE_CODES.badToken : CLOSE_CODES.tryAgainLater;
      this.close(code, `${extensions?.code}: ${message}`);
      return false;
    }
  }

  /** The operation for graphql-ws, with its `Run` as the root value, or the errors that refuse it. */
  async subscribe(id: string, payload: SubscribePayload): Promise<ExecutionArgs | readonly GraphQLError[]> {
    if (id.length > ID_LIMIT_CHARACTERS) {
      return [locatedError(overLimit('The id has too many characters', ID_LIMIT_CHARACTERS, 'Shorten it.'), undefined)];
    }
    if (this.#running.size >= LIMITS.subscriptionsPerSocket) {
      const error = overLimit('The socket runs too many operations', LIMITS.subscriptionsPerSocket, 'End one first.');
      return [locatedError(error, undefined)];
    }
    const controller = new AbortController();
    const { signal } = controller;
    // Before admission, which can wait: the operation counts meanwhile, and ends with the socket.
    this.#running.add(controller);
    const admitted = await this.gate.admit(payload, this.#identity!, signal, 'socket');
    if ('errors' in admitted) {
      this.#running.delete(controller);
      return admitted.errors;
    }

    const run = this.#run({ id, admitted, wire: this.wire, sendBudget: this.gate.sendBudget, signal }, controller);
    return {
      schema: admitted.schema,
      document: admitted.document,
      operationName: payload.operationName,
      rootValue: run,
    };
  }

  /** Ends the operations at once: a client that does not read never answers the closing handshake. */
  close(code: number, reason: string): void {
    this.wire.close(code, reason);
    this.end();
  }

  closeIfRevoked(): void {
    if (this.#identity && this.revocations.isRevoked(this.#identity)) {
      this.close(CLOSE_CODES.badToken, 'UNAUTHENTICATED: The token has been revoked.');
    }
  }

  end(): void {
    for (const controller of this.#running) controller.abort();
    this.#running.clear();
    clearTimeout(this.#expiry);
    this.#release?.();
    this.#release = undefined;
  }

  /** Nothing starts before `next`, which graphql-ws calls only if the client is still there. */
  #run(delivery: Delivery, controller: AbortController): Run {
    const stop = async (): Promise<IteratorReturnResult<undefined>> => {
      this.#running.delete(controller);
      controller.abort();
      return { done: true, value: undefined };
    };
    const next = async (): Promise<IteratorReturnResult<undefined>> => {
      try {
        if (this.wire.isOpen) await deliver(delivery);
      } catch (error) {
        if (error instanceof FellBehind) this.close(CLOSE_CODES.tryAgainLater, 'The client reads too slowly.');
        if (!controller.signal.aborted) throw error;
      } finally {
        void stop();
      }
      return { done: true, value: undefined };
    };
    const run: Run = { next, return: stop, [Symbol.asyncIterator]: () => run };
    return run;
  }

  #expireAt(expiresAtMs: number): void {
    const leftMs = expiresAtMs - Date.now();
    if (leftMs <= 0) return this.close(CLOSE_CODES.badToken, 'UNAUTHENTICATED: The token has expired.');
    this.#expiry = setTimeout(() => this.#expireAt(expiresAtMs), Math.min(leftMs, LONGEST_TIMER_MS));
  }
}
