import type { Appended } from '../../src/log/log.js';
import type { Batch } from './batch.js';

/** Where one receiver's lines go: a log, or a server in front of one. */
export interface Destination {
  /** Resolves once the lines are durable. */
  send(batch: Batch): Promise<Sent>;
}

export interface Sent extends Appended {
  /** Whether queries see the lines already, as on the embedded store. */
  queryable: boolean;
}
