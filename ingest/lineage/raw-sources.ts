import { MESSAGE_FIELDS } from '../../src/model/message-fields.js';
import type { Message } from '../../src/model/message.js';

/** The parts of a raw record that these fields of a message are made from. */
export function rawSources(fields: readonly (keyof Message)[]): string[] {
  return [...new Set(fields.flatMap((field) => MESSAGE_FIELDS[field].sources))];
}
