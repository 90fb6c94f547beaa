import DataLoader from 'dataloader';
import type { Context } from '../../../resolvers/context.js';
import type { LiveReceiver } from '../../live/online-receivers.js';
import type { LiveReader } from '../../live/sky.js';
import type { LogReader } from '../../log/log.js';
import { getBuffers } from '../../store/encoded-rows.js';
import { createReader, getDialect } from '../../store/sql-reader.js';
import type { Reader, RowSource } from '../../store/store.js';
import { MeteredReader } from '../admission/metered-reader.js';
import { assertHeapCapacity } from './memory-limit.js';
import { type Packed, unpack } from './packing.js';
import type { TaskEnvironment } from './protocol.js';
import type { TaskHost } from './task-host.js';

/** Calls a method of the task's `TaskHost` on the main thread. */
export type CallHost = <Method extends keyof TaskHost>(
  method: Method,
  ...args: Parameters<TaskHost[Method]>
) => Promise<Awaited<ReturnType<TaskHost[Method]>>>;

/** The context of an execution in a worker thread. `signal` aborts when the task is cancelled. */
export function createWorkerContext(call: CallHost, environment: TaskEnvironment, signal: AbortSignal): Context {
  const { caller, topology, freshnessMs, readerSettings, hasSupervisors } = environment;
  return {
    caller,
    reader: new MeteredReader(() => createRemoteReader(call, environment, signal)),
    log: createRemoteLog(call),
    store: { freshnessMs, tableName: getDialect(readerSettings).tableName },
    supervisors: hasSupervisors ? { statuses: () => call('getSupervisorStatuses') } : null,
    sky: createRemoteLiveReader(call, environment.isLiveStateFilled),
    topology,
    clock: Date.now,
  };
}

function createRemoteReader(call: CallHost, environment: TaskEnvironment, signal: AbortSignal): Reader {
  const source: RowSource = {
    async execute({ text, parameters, reads, isBulkRead }) {
      const plainReads = reads.map(({ table, period }) => ({ tableId: table.id, period }));
      const rows = await call('executeSql', { text, parameters, reads: plainReads, isBulkRead });
      const byteCount = getBuffers(rows).reduce((sum, { byteLength }) => sum + byteLength, 0);
      assertHeapCapacity(byteCount, environment.memoryLimitBytes);
      return rows;
    },
    storedUntilMs: (table) => call('getStoredUntilMs', table.id),
  };
  return createReader(source, environment.readerSettings, Date.now, {
    signal,
    onQuery: (trace) => void call('recordQuery', trace),
  });
}

function createRemoteLog(call: CallHost): LogReader {
  async function* readStream<Batch>(open: () => Promise<number>, signal?: AbortSignal): AsyncGenerator<Batch> {
    const streamId = await open();
    const { promise: aborted, resolve } = Promise.withResolvers<null>();
    signal?.addEventListener('abort', () => resolve(null));
    try {
      while (!signal?.aborted) {
        const packed = await Promise.race([call('readStream', streamId), aborted]);
        if (!packed) return;
        yield unpack(packed as Packed<Batch>);
      }
    } finally {
      void call('closeStream', streamId);
    }
  }

  return {
    extent: (recorded) => call('getExtent', recorded),
    readRaw: (...range) => readStream(() => call('openRawStream', ...range)),
    tail: (start, signal) => readStream(() => call('openTailStream', start), signal),
    control: {
      get: async <Value>(key: string) => (await call('getControlValue', key)) as Value | null,
      list: async <Value>(prefix: string) =>
        (await unpack(await call('listControlValues', prefix))) as [string, Value][],
    },
  };
}

function createRemoteLiveReader(call: CallHost, isFilled: boolean): LiveReader {
  const states = new DataLoader((addresses: readonly string[]) => call('getStates', addresses).then(unpack));
  let receivers: Promise<Map<string, LiveReceiver>> | undefined;
  return {
    isFilled,
    airspace: (view) =>
      call('getAirspace', { ...view, filter: { ...view.filter, area: view.filter.area?.shape } }).then(unpack),
    state: (address) => states.load(address),
    receivers: () => (receivers ??= call('getReceivers').then(async (packed) => new Map(await unpack(packed)))),
  };
}
