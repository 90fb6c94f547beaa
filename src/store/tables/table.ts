import type { FieldType } from '../../model/message-fields.js';
import type { Message } from '../../model/message.js';

export type TableId = 'messages' | 'presence' | 'intake' | 'range' | 'cells';

/** A table, declared once. Its Druid supervisor, its DuckDB statements and its column lineage follow from this. */
export interface Table {
  id: TableId;
  /**
   * The length of a roll-up's buckets; null where each message is a row. A roll-up is appended as partial rows, so
   * a key can repeat and every query aggregates again.
   */
  bucketMs: number | null;
  /** The messages that it takes; null for all. */
  only: Condition | null;
  /** Besides `__time`. */
  dimensions: readonly Dimension[];
  metrics: readonly Metric[];
}

/** That a field has a certain value, or without `is`, any. */
export interface Condition {
  field: keyof Message;
  is?: string | true;
}

/** A field of a message, or arithmetic on its columns that Druid's expressions and DuckDB's SQL read alike. */
export type Input = keyof Message | { expression: string; type: FieldType; fields: readonly (keyof Message)[] };

export interface Dimension {
  name: string;
  input: Input;
}

export type Metric = { name: string; only?: Condition } & (
  | { aggregate: 'count' }
  | { aggregate: 'min' | 'max'; input: Input }
  // `timeColumn` is the metric that holds this value's own time.
  | { aggregate: 'first' | 'last'; input: Input; timeColumn: string }
);
