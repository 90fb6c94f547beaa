import type { RawEntry, RawHeader } from '../../src/log/raw-record.js';
import type { Line } from '../delivery/batch.js';
import { toEntries } from '../delivery/to-entries.js';
import { rawEntry, receiverHeaders } from '../raw-entry.js';
import type { SimulatedReceiver } from './simulated-receiver.js';
import type { SimulatedLine } from './simulation.js';

const knownHeaders = new WeakMap<SimulatedReceiver, RawHeader[]>();

/** As receivers send lines while they hear them. */
export function liveEntries(lines: readonly SimulatedLine[]): RawEntry[] {
  return lines.map(({ text, receiver, readAtMs }) => rawEntry(text, headersOf(receiver), readAtMs));
}

/** As an import sends a recording. */
export function recordedEntries(lines: readonly SimulatedLine[], nowMs: number): RawEntry[] {
  return lines.flatMap((line) => toEntries([recordedLine(line, nowMs)], headersOf(line.receiver)));
}

/** Read now, with its own time settled. */
export function recordedLine({ text, readAtMs }: SimulatedLine, nowMs: number): Line {
  return { bytes: Buffer.from(text), readAtMs: nowMs, timeMs: readAtMs, spread: false };
}

function headersOf(receiver: SimulatedReceiver): RawHeader[] {
  return knownHeaders.getOrInsertComputed(receiver, receiverHeaders);
}
