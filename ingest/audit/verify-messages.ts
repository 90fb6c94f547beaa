import type { LogReader } from '../../src/log/log.js';
import type { RawRecord } from '../../src/log/raw-record.js';
import { MESSAGE_FIELDS } from '../../src/model/message-fields.js';
import type { Message } from '../../src/model/message.js';
import { ALL_FIELDS } from '../../src/store/select-messages.js';
import { rerun } from '../transform/rerun.js';

export type VerificationOutcome = 'MATCHES' | 'DIFFERS' | 'RAW_EXPIRED' | 'OTHER_VERSION';

export interface Verification {
  outcome: VerificationOutcome;
  differences: string[];
}

/** Reading this many records in passing costs less than another round trip. */
const MAX_SKIPPED_OFFSETS = 500;

/** Copied from the record, so no version of the transform may change them. */
const RECORD_FIELDS: (keyof Message)[] = ['raw', 'rawBase64', 'headers', 'recordedAtMs', 'topic'];
/** The log stamps `processedAtMs`, so a second run cannot give it again. */
const TRANSFORM_FIELDS = ALL_FIELDS.filter((field) => field !== 'processedAtMs');

/** Reads each message's record back from the raw log, transforms it again, and compares. */
export async function verifyMessages(log: LogReader, messages: readonly Message[]): Promise<Verification[]> {
  const { epoch, partitions } = await log.extent();
  const records = new Map<string, RawRecord>();
  const current = messages.filter((message) => message.epoch === epoch);
  for (const { partition } of partitions) {
    const offsets = new Set(current.filter((message) => message.partition === partition).map(({ offset }) => offset));
    for (const [firstOffset, lastOffset] of runsOf(offsets)) {
      for await (const batch of log.readRaw(partition, firstOffset, lastOffset + 1)) {
        for (const record of batch) if (offsets.has(record.offset)) records.set(placeOf(record), record);
      }
    }
  }

  // Asked again after reading, so that a record that expired meanwhile is not taken for one that never was.
  const held = await log.extent();
  return messages.map((message) => {
    const record = records.get(placeOf(message));
    if (record) return compare(message, record);
    const firstOffset = held.partitions.find(({ partition }) => partition === message.partition)?.firstOffset ?? 0;
    if (message.epoch !== held.epoch || message.offset < firstOffset)
      return { outcome: 'RAW_EXPIRED', differences: [] };
    return { outcome: 'DIFFERS', differences: ['The raw log has no record at this offset.'] };
  });
}

function compare(stored: Message, record: RawRecord): Verification {
  const again = rerun(record, stored.recalled, stored.transformVersion);
  const differencesIn = (fields: (keyof Message)[]): string[] =>
    fields
      .filter((field) => stored[field] !== again[field])
      .map((field) => {
        const [was, is] = [stored[field], again[field]].map((value) => JSON.stringify(value));
        return `${MESSAGE_FIELDS[field].name}: the store has ${was}, the raw record gives ${is}`;
      });

  const differences = differencesIn(TRANSFORM_FIELDS);
  if (differences.length === 0) return { outcome: 'MATCHES', differences };
  const isOtherVersion =
    stored.transformVersion !== again.transformVersion && differencesIn(RECORD_FIELDS).length === 0;
  return { outcome: isOtherVersion ? 'OTHER_VERSION' : 'DIFFERS', differences };
}

function runsOf(offsets: Set<number>): [first: number, last: number][] {
  const runs: [number, number][] = [];
  for (const offset of [...offsets].sort((a, b) => a - b)) {
    const last = runs.at(-1);
    if (last && offset - last[1] <= MAX_SKIPPED_OFFSETS) last[1] = offset;
    else runs.push([offset, offset]);
  }
  return runs;
}

function placeOf({ epoch, partition, offset }: RawRecord | Message): string {
  return `${partition} ${offset} ${epoch}`;
}
