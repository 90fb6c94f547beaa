// The entry point of a worker thread. It runs one task at a time, so terminating it affects no other.
// It must load no native addon: terminating a thread while one initializes aborts the process.
import { getHeapStatistics } from 'node:v8';
import { type MessagePort, threadId } from 'node:worker_threads';
import { type Endpoint, transfer, wrap } from 'comlink';
import { parse, validate } from 'graphql';
import { loadTrack } from '../../../resolvers/aircraft/load-track.js';
import type { Context } from '../../../resolvers/context.js';
import { buildSchema } from '../../../resolvers/schema.js';
import { lowerThreadPriority } from '../../util/thread-priority.js';
import { type ErrorLogger, formatError } from '../admission/format-error.js';
import { OperationCache } from '../admission/operation-cache.js';
import { executeOperation } from '../execution/execute-operation.js';
import { responseText } from '../execution/response-text.js';
import { planSubscription } from '../execution/subscribe-operation.js';
import { assertHeapCapacity } from './memory-limit.js';
import { getSliceBuffers, pack, unpack } from './packing.js';
import {
  deserializeError,
  type SerializedError,
  serializeError,
  type TaskEnvironment,
  type Tasks,
} from './protocol.js';
import { type CallHost, createWorkerContext } from './worker-context.js';
import type { MainThread, TaskOutcome } from './worker-pool.js';

export interface TaskMessage<Kind extends keyof Tasks = keyof Tasks> {
  kind: Kind;
  input: Tasks[Kind]['input'];
  environment: TaskEnvironment;
  port: MessagePort;
}

interface TaskScope {
  context: Context;
  call: CallHost;
  environment: TaskEnvironment;
  /** The buffers of the result, to be moved and not copied. */
  transferList: ArrayBuffer[];
}

/** Small, since each worker has one, and the main thread has validated every text already. */
const OPERATION_CACHE_BYTES = 16 * 2 ** 20;

/** Where the cores are short, sockets and ingest go first: a worker gets a twentieth of the main thread's share. */
const WORKER_NICE_INCREMENT = 13;

const schema = buildSchema();
const operations = new OperationCache(schema, OPERATION_CACHE_BYTES);

// Only now, since a query can be waiting for this thread to load.
lowerThreadPriority(WORKER_NICE_INCREMENT);

const HANDLERS: {
  [Kind in keyof Tasks]: (input: Tasks[Kind]['input'], scope: TaskScope) => Promise<Tasks[Kind]['result']>;
} = {
  async execute({ query, operationName, variables, event }, { context, call, environment, transferList }) {
    const operation = { schema, variables, ...operations.get(query, operationName, []) };
    const subscription = event && { fields: planSubscription(operation), event: await unpack(event) };
    const { data, errors } = await executeOperation(operation, context, subscription);
    const logger: ErrorLogger = {
      error: ({ err, ...details }, message) => void call('logError', serializeError(err), details, message),
    };
    const formatted = errors.map((error) => formatError(error, logger));
    const json = responseText(data, formatted, environment.hasExtensions ? await call('takeExtensions') : undefined);
    // Encoding first flattens the string, at up to two bytes a character.
    assertHeapCapacity(2 * json.length, environment.memoryLimitBytes);
    const body = Buffer.allocUnsafeSlow(Buffer.byteLength(json));
    body.write(json);
    transferList.push(body.buffer);
    return { body, errorCodes: formatted.map(({ extensions }) => extensions!.code as string) };
  },

  async readTrack({ request, pageLength }, { context, transferList }) {
    const { positions } = await loadTrack(context, request);
    const pages: Tasks['readTrack']['result'] = [];
    for (let start = 0; start < Math.max(1, positions.length); start += pageLength) {
      pages.push(await pack(positions.slice(start, start + pageLength)));
    }
    transferList.push(...pages.flatMap(getSliceBuffers));
    return pages;
  },

  async validate({ query }) {
    return validate(schema, parse(query)).map(({ message, positions }) => ({ message, positions }));
  },
};

/** A null message only makes the pool start this thread. */
export default async function runTask<Kind extends keyof Tasks>(message: TaskMessage<Kind> | null): Promise<void> {
  if (!message) return;
  const { kind, input, environment, port } = message;
  const main = wrap<MainThread>(port as unknown as Endpoint);
  const call = ((method: keyof CallHost, ...args: unknown[]) =>
    main.callHost(method, args).catch((error: SerializedError) => {
      throw deserializeError(error);
    })) as CallHost;
  const cancellation = new AbortController();
  void main.waitForCancellation(threadId).then((reason) => cancellation.abort(deserializeError(reason)));

  const context = createWorkerContext(call, environment, cancellation.signal);
  const transferList: ArrayBuffer[] = [];
  const outcome: TaskOutcome = await HANDLERS[kind](input, { context, call, environment, transferList }).then(
    (result) => ({ result }),
    (error: unknown) => ({ error: serializeError(error) }),
  );
  // Loaders that the result no longer needs stop here, so that none runs beside the next task.
  cancellation.abort();
  await main.finish(transfer(outcome, transferList), getHeapStatistics().used_heap_size);
}
