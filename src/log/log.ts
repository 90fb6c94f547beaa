import type { Message } from '../model/message.js';
import type { Period } from '../model/period.js';
import type { Origin, RawEntry, RawRecord } from './raw-record.js';

/** The raw and the enriched records, and the little that all processes share. Kafka, or tables in DuckDB. */
export interface Log {
  /** Resolves once the entries are durable. With an origin, it adds those headers and skips what the log already has. */
  append(entries: readonly RawEntry[], origin?: Origin): Promise<Appended>;

  /** The raw log's partitions. With `recorded`, cut to the least spans that hold the records stamped in it. */
  extent(recorded?: Period): Promise<Extent>;

  /** The raw records that the log still holds, from `firstOffset` up to but not including `endOffset`, in order. */
  readRaw(partition: number, firstOffset: number, endOffset: number): AsyncIterable<RawRecord[]>;

  /**
   * Committed messages from `start` on, until `signal` aborts. It waits out an outage, reads no faster than it is
   * consumed, and throws CURSOR_EXPIRED if it cannot go on without a gap.
   */
  tail(start: TailStart, signal: AbortSignal): AsyncIterable<TailBatch>;

  /** Runs the transform, exactly once for each raw record, from now until `close`. */
  startTransform(open: OpenTransformer): Promise<void>;

  readonly control: Control;

  /** Why this process is not ready, a sentence each. */
  problems(): string[];

  close(): Promise<void>;
}

/** What queries read of the log. */
export interface LogReader extends Pick<Log, 'extent' | 'readRaw' | 'tail'> {
  readonly control: ControlReader;
}

export type ControlReader = Pick<Control, 'get' | 'list'>;

export interface Appended {
  /** The entries that were new, which are all but the ones that the log already had. */
  storedCount: number;
  /** What they became, where the log transforms as it appends. */
  messages: readonly Message[] | null;
}

export interface Extent {
  topic: string;
  epoch: string;
  partitions: PartitionExtent[];
}

export interface PartitionExtent {
  partition: number;
  firstOffset: number;
  /** One past the last record. */
  endOffset: number;
  /** The transform has committed every record before this one. */
  transformedOffset: number;
}

/** A place in the enriched log: the next offset to read in each partition. It means the same in every process. */
export interface TailCursor {
  epoch: string;
  offsets: readonly number[];
}

/**
 * After a cursor, or from the messages processed at an instant. With `liveOnly`, a log may leave out what is not from a
 * live feed until it first catches up, so that a server need not read again the import that came before its start.
 */
export type TailStart = { after: TailCursor } | { sinceMs: number; liveOnly?: true };

export interface TailBatch {
  messages: readonly Message[];
  /** Resumes after this batch. */
  cursor: TailCursor;
  /** Whether the tail has reached the log's end. The first time it does, a batch says so, even if empty. */
  caughtUp: boolean;
}

/** The transform of one partition: a function of the record and of a short memory of the ones before it. */
export interface Transformer {
  apply(record: RawRecord): Message;
  /** The memory, as text that `OpenTransformer` takes back. */
  save(): string;
}

export type OpenTransformer = (saved: string | null) => Transformer;

/** Keys and JSON values that every process sees. A read sees each write that resolved before it began. */
export interface Control {
  get<Value>(key: string): Promise<Value | null>;
  /** Sorted by key. */
  list<Value>(prefix: string): Promise<[key: string, value: Value][]>;
  /** Null removes the key. */
  set(key: string, value: unknown): Promise<void>;
}

/** The control key that holds `true` while the transform is paused. Appends go on meanwhile. */
export const PAUSED_KEY = 'transform/paused';

/** The control keys that start with this each hold a `Loss`. */
export const LOSS_PREFIX = 'transform/lost/';

/** The transform found its offset gone. If it resumed further on, the records between expired before it read them. */
export interface Loss {
  topic: string;
  epoch: string;
  partition: number;
  expected: number;
  resumedAt: number;
  atMs: number;
}
