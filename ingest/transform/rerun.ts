import type { RawRecord } from '../../src/log/raw-record.js';
import type { Message } from '../../src/model/message.js';
import { recallFrom } from './recall.js';
import { transformRecord } from './transform-record.js';
import { STRICT_SYNTAX_VERSION, TRANSFORM_VERSION } from './transform-version.js';

/**
 * Transforms one record alone, with what its message says that it took from the memory. Runs `storedVersion` of the
 * transform if this release has it, and otherwise the current version.
 */
export function rerun(record: RawRecord, recalled: string | null, storedVersion?: string): Message {
  const version = storedVersion === STRICT_SYNTAX_VERSION ? storedVersion : TRANSFORM_VERSION;
  return transformRecord(record, () => recallFrom(recalled ?? ''), version);
}
