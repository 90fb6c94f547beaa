import { setImmediate } from 'node:timers/promises';

/** Decides when an execution yields its thread, and when it goes on. */
export interface Scheduler {
  /** Called every few hundred fields. */
  isSliceOver(): boolean;
  /** `characterCount` is the text that the execution holds meanwhile. A rejection stops the execution. */
  waitForNextSlice(characterCount: number): Promise<void>;
  /** The execution has no deferred work left, though it may still wait for a resolver. */
  onIdle?(characterCount: number): void;
}

/** For a thread that runs one operation at a time. */
export const EXCLUSIVE_SCHEDULER: Scheduler = { isSliceOver: () => false, waitForNextSlice: () => setImmediate() };

/** Reading the clock costs as much as a simple field. */
const FIELDS_PER_POLL = 256;
/**
 * A pending field holds about 2 KB, so an execution lets them settle before it starts more. Loaders batch within a
 * slice, so this is above the few fields with loaders on each item of the largest page.
 */
const MAX_PROMISES_PER_SLICE = 32_768;

/** Splits one execution into slices. While it is paused, work is deferred, and later resumed in order. */
export class Pacer {
  isPaused = false;
  /** Why the scheduler stopped the execution. */
  failure: unknown;
  promiseCount = 0;
  #fieldsUntilPoll = FIELDS_PER_POLL;
  #deferred: (() => void)[] | null = null;

  constructor(
    private readonly scheduler: Scheduler,
    private readonly getCharacterCount: () => number,
  ) {}

  /** Counts `fieldCount` fields, and returns whether the execution is paused, so that they must be deferred. */
  poll(fieldCount: number): boolean {
    if (this.isPaused || (this.#fieldsUntilPoll -= fieldCount) > 0) return this.isPaused;
    this.#fieldsUntilPoll = FIELDS_PER_POLL;
    return (this.isPaused =
      !this.failure && (this.promiseCount > MAX_PROMISES_PER_SLICE || this.scheduler.isSliceOver()));
  }

  defer<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    return new Promise((resolve) => {
      if (!this.#deferred) void this.#resume((this.#deferred = []));
      this.#deferred.push(() => resolve(Promise.try(work)));
    });
  }

  async #resume(deferred: (() => void)[]): Promise<void> {
    do {
      await this.scheduler.waitForNextSlice(this.getCharacterCount()).catch((error: unknown) => (this.failure = error));
      this.isPaused = false;
      this.promiseCount = 0;
      let doneCount = 0;
      while (doneCount < deferred.length && !this.isPaused) deferred[doneCount++]();
      deferred.splice(0, doneCount);
    } while (deferred.length > 0);
    this.#deferred = null;
    this.scheduler.onIdle?.(this.getCharacterCount());
  }
}
