import type { OpenTransformer } from '../../src/log/log.js';
import { Memory } from './memory.js';
import { NotingRecall } from './recall.js';
import { type OpenRecall, transformRecord } from './transform-record.js';

export const openTransformer: OpenTransformer = (saved) => {
  const memory = new Memory(saved);
  const openRecall: OpenRecall = (message) => new NotingRecall(memory, message);
  return { apply: (record) => transformRecord(record, openRecall), save: () => memory.save() };
};
