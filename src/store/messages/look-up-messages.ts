import type { LogReader } from '../../log/log.js';
import type { Message, MessageKey } from '../../model/message.js';
import { column, oneOf } from '../fragments.js';
import { ALL_FIELDS, selectMessages } from '../select-messages.js';
import { and } from '../sql.js';
import type { Reader } from '../store.js';
import { unstoredMessages } from './unstored-messages.js';

export function keyText({ timeMs, epoch, partition, offset }: MessageKey): string {
  return `${timeMs} ${partition} ${offset} ${epoch}`;
}

/** The messages with these keys, in their order. One that is live but not yet stored comes from the log. */
export async function lookUpMessages(
  log: LogReader,
  reader: Reader,
  keys: readonly MessageKey[],
): Promise<(Message | null)[]> {
  const found = new Map<string, Message | null>(keys.map((key) => [keyText(key), null]));
  const lacking = (): MessageKey[] => keys.filter((key) => !found.get(keyText(key)));
  const take = (messages: readonly Message[]): void => {
    for (const message of messages) if (found.has(keyText(message))) found.set(keyText(message), message);
  };

  // What is found is right even in a store with holes. Only "there is none" needs a whole one.
  take(await selectByKey(reader, keys, true));
  if (lacking().length > 0) for await (const messages of unstoredMessages(log, reader)) take(messages);
  if (lacking().length > 0) take(await selectByKey(reader, lacking(), false));
  return keys.map((key) => found.get(keyText(key)) ?? null);
}

/** May give a few more: two lists do not say which time goes with which offset. */
function selectByKey(reader: Reader, keys: readonly MessageKey[], unguarded: boolean): Promise<Message[]> {
  const times = [...new Set(keys.map((key) => key.timeMs))].sort((a, b) => a - b);
  const offsets = [...new Set(keys.map((key) => key.offset))];
  return selectMessages(reader, {
    fields: ALL_FIELDS,
    period: { fromMs: times[0], toMs: times[times.length - 1] + 1 },
    where: and(oneOf(column('offset'), offsets), oneOf(column('timeMs'), times)),
    unguarded,
  });
}
