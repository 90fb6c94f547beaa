import { crc32 } from 'node:zlib';
import type { RawEntry } from '../raw-record.js';
import { BatchBuilder } from './wire/batch-builder.js';

export interface PartitionShare {
  partition: number;
  builder: BatchBuilder;
  /** The index in `entries` of each record in `builder`. */
  indexes: number[];
  maxTimestampMs: number;
}

/**
 * Partitions `entries` by the CRC32 of their keys, as kcat does. The share with the greatest timestamp is first: if the
 * clock is ahead, Kafka rejects that one before anything is stored.
 */
export function partitionEntries(partitionCount: number, entries: readonly RawEntry[]): PartitionShare[] {
  const shares = Array.from({ length: partitionCount }, (_, partition): PartitionShare => {
    return { partition, builder: new BatchBuilder(), indexes: [], maxTimestampMs: 0 };
  });
  entries.forEach((entry, index) => {
    const share = shares[crc32(entry.key ?? '') % partitionCount];
    share.builder.add(entry.timestampMs, entry, entry.value);
    share.indexes.push(index);
    share.maxTimestampMs = Math.max(share.maxTimestampMs, entry.timestampMs);
  });
  return shares.sort((a, b) => b.maxTimestampMs - a.maxTimestampMs);
}
