import type { Origin } from '../../src/log/raw-record.js';

export interface Line {
  bytes: Buffer;
  readAtMs: number;
  /** The instant that an import has settled on; null for a live line. */
  timeMs: number | null;
  /** Whether that instant comes from `--during`, and not from a stamp. */
  spread: boolean;
}

/** Lines of one receiver. With an origin, sending them again stores nothing twice. */
export interface Batch {
  lines: readonly Line[];
  origin: Origin | null;
}

/** A commit of the embedded store has a fixed cost, which this many lines make small. */
export const BATCH_LINES = 10_000;
/** With the JSON around each line, a full batch stays well within what POST /ingest takes. */
export const BATCH_BYTES = 2 * 1024 * 1024;

export function liveLine(bytes: Buffer, readAtMs: number): Line {
  return { bytes, readAtMs, timeMs: null, spread: false };
}
