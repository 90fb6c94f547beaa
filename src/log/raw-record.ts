export interface RawHeader {
  key: string;
  value: Buffer | null;
}

/** A line on its way into the raw log. */
export interface RawEntry {
  key: Buffer | null;
  value: Buffer | null;
  /** In order, duplicates included. */
  headers: readonly RawHeader[];
  /** When the line was read; never a recording's date, since retention follows it. */
  timestampMs: number;
}

export interface RawRecord extends RawEntry {
  topic: string;
  epoch: string;
  partition: number;
  offset: number;
}

/** Where a batch of our own producers comes from. Its entries are numbered on from `firstSequence`. */
export interface Origin {
  source: string;
  firstSequence: number;
  /** The source is this one batch, and comes again only as a retry: a log need not remember it for ever. */
  single?: boolean;
  /** Only the holder of the journal sends the source: a log may track it there, and omit the two headers. */
  journal?: Journal;
}

/** A sender's own storage for one JSON value. It survives a restart whenever the sender's unacknowledged lines do. */
export interface Journal {
  read<Value>(): Value | null;
  /** `getValue` may be called later, or never. */
  write(getValue: () => unknown): void;
}

export const SOURCE_HEADER = 'ContrailSource';
export const SEQUENCE_HEADER = 'ContrailSequence';
