import { transfer } from 'comlink';
import type { Logger } from 'pino';
import type { Services } from '../../../resolvers/context.js';
import type { SupervisorStatus } from '../../../ingest/supervisors/supervisor-status.js';
import type { LiveReceiver } from '../../live/online-receivers.js';
import type { Extent, TailStart } from '../../log/log.js';
import type { AircraftFilter } from '../../model/aircraft-filter.js';
import type { Airspace, AirspaceView } from '../../model/airspace.js';
import { type AreaShape, createArea } from '../../model/area.js';
import type { Period } from '../../model/period.js';
import type { AircraftState } from '../../model/report.js';
import { type EncodedRows, getBuffers } from '../../store/encoded-rows.js';
import type { Statement } from '../../store/sql.js';
import type { QueryTrace } from '../../store/store.js';
import type { Table, TableId } from '../../store/tables/table.js';
import { TABLES } from '../../store/tables/tables.js';
import { takeCheckpoint, yieldIfOverBudget } from '../../util/event-loop.js';
import type { CallerAccount } from '../admission/caller-account.js';
import { getSliceBuffers, pack, type Packed } from './packing.js';
import { deserializeError, type SerializedError } from './protocol.js';

export interface PlainStatement extends Omit<Statement, 'reads'> {
  reads: { tableId: TableId; period: Period | null }[];
}

export interface PlainView extends Omit<AirspaceView, 'filter'> {
  filter: Omit<AircraftFilter, 'area'> & { area?: AreaShape };
}

/**
 * The methods that one task calls on the main thread, which owns the connections and the live state. `signal` aborts
 * when the task is cancelled or ends.
 */
export class TaskHost {
  readonly #streams: AsyncIterator<object>[] = [];

  constructor(
    private readonly services: Services,
    private readonly account: CallerAccount,
    private readonly signal: AbortSignal,
    private readonly logger: Logger,
  ) {
    signal.addEventListener('abort', () => this.#streams.forEach((_, streamId) => void this.closeStream(streamId)));
  }

  async executeSql({ reads, ...statement }: PlainStatement): Promise<EncodedRows> {
    await yieldIfOverBudget();
    const tableReads = reads.map(({ tableId, period }) => ({ table: getTable(tableId), period }));
    const rows = await this.account
      .meterSource(this.services.store.source)
      .execute({ ...statement, reads: tableReads }, this.signal, this.account.owner);
    return transfer(rows, getBuffers(rows));
  }

  recordQuery(trace: QueryTrace): void {
    this.account.recordQuery(trace);
  }

  getStoredUntilMs(tableId: TableId): Promise<number> {
    return this.services.store.source.storedUntilMs(getTable(tableId));
  }

  getExtent(recorded?: Period): Promise<Extent> {
    return this.services.log.extent(recorded);
  }

  getControlValue(key: string): Promise<unknown> {
    return this.services.log.control.get(key);
  }

  async listControlValues(prefix: string): Promise<Packed<[string, unknown][]>> {
    return this.#packResult(await this.services.log.control.list(prefix));
  }

  /** Returns the id for `readStream`. */
  openRawStream(partition: number, firstOffset: number, endOffset: number): number {
    return this.#addStream(this.services.log.readRaw(partition, firstOffset, endOffset));
  }

  openTailStream(start: TailStart): number {
    return this.#addStream(this.services.log.tail(start, this.signal));
  }

  /** Null at the end. */
  async readStream(streamId: number): Promise<Packed<object> | null> {
    const { done, value } = await this.#streams[streamId].next();
    return done ? null : this.#packResult(value);
  }

  async closeStream(streamId: number): Promise<void> {
    await this.#streams[streamId].return?.().catch(() => {});
  }

  getSupervisorStatuses(): Promise<SupervisorStatus[]> {
    return this.services.supervisors!.statuses();
  }

  async getAirspace({ filter, ...view }: PlainView): Promise<Packed<Airspace>> {
    await yieldIfOverBudget();
    const area = filter.area && createArea(filter.area);
    const airspace = this.services.sky.airspace({ ...view, filter: { ...filter, area } });
    this.account.chargeWork(takeCheckpoint());
    return this.#packResult(airspace);
  }

  getStates(addresses: readonly string[]): Promise<Packed<(AircraftState | null)[]>> {
    return this.#packResult(addresses.map((address) => this.services.sky.state(address)));
  }

  getReceivers(): Promise<Packed<[string, LiveReceiver][]>> {
    return this.#packResult([...this.services.sky.receivers()]);
  }

  takeExtensions(): Record<string, unknown> | undefined {
    return this.account.takeExtensions();
  }

  logError(error: SerializedError, details: object, message: string): void {
    this.logger.error({ ...details, err: deserializeError(error) }, message);
  }

  #addStream(stream: AsyncIterable<object>): number {
    this.signal.throwIfAborted();
    return this.#streams.push(stream[Symbol.asyncIterator]()) - 1;
  }

  async #packResult<Value extends object>(value: Value): Promise<Packed<Value>> {
    this.signal.throwIfAborted();
    const packed = await packForTask(value, this.account);
    return transfer(packed, getSliceBuffers(packed));
  }
}

/** The messages behind a live state are nine tenths of its size, so they are sent only if they will be read. */
export function packForTask<Value extends object>(value: Value, account: CallerAccount): Promise<Packed<Value>> {
  return pack(value, {
    mapItem: account.readsProvenance ? undefined : omitMessages,
    onSlice: (durationMs) => account.chargeWork(durationMs),
  });
}

function omitMessages(item: unknown): unknown {
  return typeof item === 'object' && item && 'sources' in item ? { ...item, sources: {}, receptions: [] } : item;
}

function getTable(tableId: TableId): Table {
  return TABLES.find(({ id }) => id === tableId)!;
}
