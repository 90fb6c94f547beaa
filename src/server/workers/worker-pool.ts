import { addAbortListener, setMaxListeners } from 'node:events';
import { createRequire } from 'node:module';
import type { HeapInfo } from 'node:v8';
import { MessageChannel, type Worker } from 'node:worker_threads';
import { type Endpoint, expose } from 'comlink';
import type { Logger } from 'pino';
import { Piscina } from 'piscina';
import type { Services } from '../../../resolvers/context.js';
import { ContrailError } from '../../model/contrail-error.js';
import { MINUTE_MS, SECOND_MS } from '../../model/period.js';
import { FairQueue } from '../../util/fair-queue.js';
import type { CallerAccount } from '../admission/caller-account.js';
import { createBusyError, createTimeoutError } from '../admission/over-limit.js';
import { LIMITS } from '../limits.js';
import type { ServerSettings } from '../settings.js';
import { createMemoryError, getLimitBytes, MIB, TOTAL_LIMIT_BYTES, USABLE_HEAP_SHARE } from './memory-limit.js';
import { deserializeError, type SerializedError, serializeError, type Tasks } from './protocol.js';
import { TaskHost } from './task-host.js';
import type { TaskMessage } from './worker.js';

/** A cancelled task that waits for I/O returns at once, with the data that it has. One that computes is terminated. */
const CANCELLATION_GRACE_MS = 500;
/** A worker allocates well under the margin to V8's heap limit in this time. */
const MEMORY_SAMPLE_INTERVAL_MS = 50;
/** A worker with more of its limit in use after a task is replaced, so that the next task is not charged for it. */
const MAX_LEFTOVER_SHARE = 0.4;
const IDLE_TIMEOUT_MS = 10 * MINUTE_MS;
/** Three times the semi-space. A long track then mostly dies young, where the default has it copied twice. */
const YOUNG_GENERATION_MB = 192;

type CreateInput<Kind extends keyof Tasks> = () => Tasks[Kind]['input'] | Promise<Tasks[Kind]['input']>;

export type TaskOutcome = { result: unknown } | { error: SerializedError };

/** What a worker calls through its task's port. */
export interface MainThread {
  waitForCancellation(threadId: number): Promise<SerializedError>;
  callHost(method: keyof TaskHost, args: unknown[]): Promise<unknown>;
  finish(outcome: TaskOutcome, heapBytes: number): void;
}

interface RunningTask {
  thread?: Worker;
  isSampling: boolean;
  heapBytes: number;
  terminate(reason: unknown): void;
}

/** Runs each task in a worker thread of its own, under a deadline and a memory limit, sharing the threads among callers. */
export class WorkerPool {
  readonly timeoutMs: number;
  readonly #piscina: Piscina<TaskMessage | null, void>;
  readonly #queue: FairQueue;
  readonly #running = new Set<RunningTask>();
  readonly #memoryLimitBytes: number;
  #memoryTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly services: Services,
    settings: ServerSettings,
    private readonly logger: Logger,
  ) {
    const { queryWorkers = LIMITS.queryWorkers, queryMemory = LIMITS.queryMemoryMb } = settings;
    this.timeoutMs = (settings.queryTimeout ?? LIMITS.queryTimeoutSeconds) * SECOND_MS;
    this.#queue = new FairQueue(queryWorkers);
    this.#memoryLimitBytes = Math.min(queryMemory * MIB, TOTAL_LIMIT_BYTES);
    this.#piscina = new Piscina({
      filename: createRequire(import.meta.url).resolve('#query-worker'),
      minThreads: 1,
      maxThreads: queryWorkers,
      idleTimeout: IDLE_TIMEOUT_MS,
      resourceLimits: {
        maxYoungGenerationSizeMb: YOUNG_GENERATION_MB,
        maxOldGenerationSizeMb: Math.ceil(this.#memoryLimitBytes / MIB / USABLE_HEAP_SHARE),
      },
      // An idle worker must run its event loop, to release the last task's port and to collect garbage.
      atomics: 'disabled',
      recordTiming: false,
    });
    this.#piscina.on('error', (err: unknown) => logger.error({ err }, 'An idle query worker failed'));
  }

  get counts(): { running: number; waiting: number } {
    return { running: this.#queue.runningCount, waiting: this.#queue.waitingCount };
  }

  /** The deadline includes the wait for a worker. `createInput` is called only once one is free. */
  async run<Kind extends keyof Tasks>(
    kind: Kind,
    createInput: CreateInput<Kind>,
    account: CallerAccount,
  ): Promise<Tasks[Kind]['result']> {
    const { timeoutMs } = this;
    const { signal } = account;
    signal.throwIfAborted();
    const cancellation = new AbortController();
    setMaxListeners(0, cancellation.signal);
    const deadline = setTimeout(() => cancellation.abort(createTimeoutError(timeoutMs)), timeoutMs);
    const listener = addAbortListener(signal, () => cancellation.abort(signal.reason));
    try {
      const release = await this.#queue.acquire(account.owner, cancellation.signal);
      const { promise, ...settle } = Promise.withResolvers<Tasks[Kind]['result']>();
      // The result is sent before the thread is free again, and only then is its slot.
      void this.#runInWorker(kind, createInput, account, cancellation.signal, settle)
        .catch(settle.reject)
        .finally(release);
      return await promise;
    } finally {
      clearTimeout(deadline);
      listener[Symbol.dispose]();
      cancellation.abort();
    }
  }

  async close(): Promise<void> {
    for (const task of this.#running)
      task.terminate(new ContrailError('UNAVAILABLE', 'The server is stopping. Try again.'));
    await this.#piscina.destroy();
  }

  async #runInWorker<Kind extends keyof Tasks>(
    kind: Kind,
    createInput: CreateInput<Kind>,
    account: CallerAccount,
    signal: AbortSignal,
    { resolve, reject }: Omit<PromiseWithResolvers<Tasks[Kind]['result']>, 'promise'>,
  ): Promise<void> {
    const input = await createInput();
    signal.throwIfAborted();
    const termination = new AbortController();
    const task: RunningTask = { isSampling: false, heapBytes: 0, terminate: (reason) => termination.abort(reason) };
    const host = new TaskHost(this.services, account, signal, this.logger);
    const cancelled = Promise.withResolvers<SerializedError>();
    let graceTimer: NodeJS.Timeout | undefined;
    const listener = addAbortListener(signal, () => {
      cancelled.resolve(serializeError(signal.reason));
      graceTimer = setTimeout(() => task.terminate(signal.reason), CANCELLATION_GRACE_MS);
    });

    const main: MainThread = {
      waitForCancellation: (threadId) => {
        task.thread = this.#piscina.threads.find((thread) => thread.threadId === threadId);
        return cancelled.promise;
      },
      callHost: (method, args) =>
        Promise.try(() => Reflect.apply(host[method], host, args)).catch((error: unknown) => {
          throw serializeError(signal.aborted ? signal.reason : error);
        }),
      finish: (outcome, heapBytes) => {
        listener[Symbol.dispose]();
        clearTimeout(graceTimer);
        if ('error' in outcome) reject(deserializeError(outcome.error));
        else resolve(outcome.result as Tasks[Kind]['result']);
        if (heapBytes > this.#memoryLimitBytes * MAX_LEFTOVER_SHARE) task.terminate(null);
      },
    };
    const { port1, port2: port } = new MessageChannel();
    expose(main, port1 as unknown as Endpoint);

    const { store, supervisors, sky, topology } = this.services;
    const environment = {
      caller: account.caller,
      topology,
      readerSettings: store.readerSettings,
      freshnessMs: store.freshnessMs,
      hasSupervisors: supervisors !== null,
      hasExtensions: account.traces !== null,
      isLiveStateFilled: sky.isFilled,
      memoryLimitBytes: this.#memoryLimitBytes,
    };
    // Piscina's types derive this option from an overload of `postMessage` that it does not use.
    const transferList = [port] as never;
    this.#running.add(task);
    this.#memoryTimer ??= setInterval(() => this.#sampleMemory(), MEMORY_SAMPLE_INTERVAL_MS).unref();
    try {
      const ended = this.#piscina.run({ kind, input, environment, port }, { transferList, signal: termination.signal });
      this.#startSpareThread();
      await ended;
    } catch (error) {
      if (termination.signal.aborted) throw termination.signal.reason;
      const isOutOfMemory = (error as NodeJS.ErrnoException).code === 'ERR_WORKER_OUT_OF_MEMORY';
      throw isOutOfMemory ? createMemoryError(this.#memoryLimitBytes) : error;
    } finally {
      listener[Symbol.dispose]();
      clearTimeout(graceTimer);
      this.#running.delete(task);
      port1.close();
    }
  }

  /** A thread takes half a second to load, which the next task must not wait for. */
  #startSpareThread(): void {
    const threadCount = this.#piscina.threads.length;
    if (threadCount > this.#running.size || threadCount >= this.#piscina.maxThreads) return;
    this.#piscina.run(null).catch(() => {});
  }

  #sampleMemory(): void {
    if (this.#running.size === 0) {
      clearInterval(this.#memoryTimer);
      this.#memoryTimer = undefined;
    }
    for (const task of this.#running) {
      if (!task.thread || task.isSampling) continue;
      task.isSampling = true;
      // It rejects only if the thread has ended, which settles the task too.
      task.thread.getHeapStatistics().then(
        (heap) => this.#checkMemory(task, heap),
        () => {},
      );
    }
  }

  #checkMemory(task: RunningTask, heap: HeapInfo): void {
    task.isSampling = false;
    task.heapBytes = heap.used_heap_size + heap.external_memory;
    const limitBytes = getLimitBytes(heap, this.#memoryLimitBytes);
    if (task.heapBytes > limitBytes) return task.terminate(createMemoryError(limitBytes));

    const tasks = [...this.#running].sort((a, b) => b.heapBytes - a.heapBytes);
    if (tasks.reduce((sum, { heapBytes }) => sum + heapBytes, 0) <= TOTAL_LIMIT_BYTES) return;
    tasks[0].terminate(createBusyError());
  }
}
