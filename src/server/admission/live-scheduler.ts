import { isTurnOverBudget, takeCheckpoint, waitForTimeSlice } from '../../util/event-loop.js';
import { FairQueue } from '../../util/fair-queue.js';
import type { Scheduler } from '../execution/pacing.js';
import { LIMITS } from '../limits.js';
import type { CallerAccount } from './caller-account.js';
import { createBusyError, createTimeoutError } from './over-limit.js';

/** A map of 5,000 aircraft mostly fits in one slice. */
const SLICE_MS = 6;
/** An execution runs this long at a time however busy the turn is, so that it advances and a small one never pauses. */
const MIN_SLICE_MS = 2;
/** Each can hold the text of a largest response on the main thread's heap. */
const MAX_LONG_EXECUTIONS = 3;
const MAX_LONG_EXECUTIONS_PER_CALLER = 1;

/** What the executions on one server's main thread share. */
export class LiveCapacity {
  readonly longExecutions = new FairQueue(MAX_LONG_EXECUTIONS, [MAX_LONG_EXECUTIONS_PER_CALLER]);
  /** The text that executions hold while they wait for one of those slots. */
  waitingCharacters = 0;
  /** The text that executions hold while they wait for the store, having given their slot back. */
  idleCharacters = 0;

  constructor(readonly timeoutMs: number) {}
}

/**
 * Schedules one execution on the main thread, and charges its caller for the time that it takes. An execution that
 * outlasts its first slice needs one of a few slots, which bounds the memory of those in progress.
 */
export class LiveScheduler implements Scheduler {
  #sliceMs = 0;
  #guaranteedUntilMs = MIN_SLICE_MS;
  #idleCharacters = 0;
  #hasEnded = false;
  #deadlineMs: number | undefined;
  #releaseSlot: (() => void) | undefined;

  constructor(
    private readonly capacity: LiveCapacity,
    private readonly account: CallerAccount,
  ) {
    takeCheckpoint();
  }

  isSliceOver(): boolean {
    const durationMs = takeCheckpoint();
    this.account.chargeWork(durationMs);
    this.#sliceMs += durationMs;
    return this.#sliceMs > SLICE_MS || (this.#sliceMs >= this.#guaranteedUntilMs && isTurnOverBudget());
  }

  async waitForNextSlice(characterCount: number): Promise<void> {
    const { timeoutMs } = this.capacity;
    this.#deadlineMs ??= performance.now() + timeoutMs;
    const isLong = this.#sliceMs > SLICE_MS;
    if (isLong) this.#releaseSlot ??= await this.#acquireSlot(characterCount, this.#deadlineMs);
    await waitForTimeSlice();
    if (this.#hasEnded) {
      // A non-null field has failed, so nobody needs the fields that were deferred beside it.
      this.#freeSlot();
      throw new Error('The execution has ended.');
    }
    this.account.signal.throwIfAborted();
    if (performance.now() > this.#deadlineMs) throw createTimeoutError(timeoutMs);
    if (isLong) this.#sliceMs = 0;
    this.#guaranteedUntilMs = this.#sliceMs + MIN_SLICE_MS;
    takeCheckpoint();
  }

  /** A slow store must not keep a slot from others, unless that is all that bounds the memory. */
  onIdle(characterCount: number): void {
    const { capacity } = this;
    if (!this.#releaseSlot || capacity.idleCharacters + characterCount > LIMITS.answerCharacters) return;
    capacity.idleCharacters += characterCount - this.#idleCharacters;
    this.#idleCharacters = characterCount;
    this.#freeSlot();
  }

  /** Call it once, when the execution has ended. */
  end(): void {
    this.account.chargeWork(takeCheckpoint());
    this.#hasEnded = true;
    this.capacity.idleCharacters -= this.#idleCharacters;
    this.#freeSlot();
  }

  #freeSlot(): void {
    this.#releaseSlot?.();
    this.#releaseSlot = undefined;
  }

  async #acquireSlot(characterCount: number, deadlineMs: number): Promise<() => void> {
    const { capacity, account } = this;
    if (capacity.waitingCharacters > LIMITS.answerCharacters) throw createBusyError();
    const deadline = AbortSignal.timeout(Math.max(0, Math.ceil(deadlineMs - performance.now())));
    capacity.waitingCharacters += characterCount;
    try {
      return await capacity.longExecutions.acquire(account.owner, AbortSignal.any([account.signal, deadline]));
    } catch (error) {
      throw deadline.aborted ? createTimeoutError(capacity.timeoutMs) : error;
    } finally {
      capacity.waitingCharacters -= characterCount;
    }
  }
}
