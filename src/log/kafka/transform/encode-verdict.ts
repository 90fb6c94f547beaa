import { checksIn } from '../../../model/check.js';
import { FORMAT_VERSION, MESSAGE_FIELDS } from '../../../model/message-fields.js';
import type { Message } from '../../../model/message.js';
import { FORMAT_FIELD } from '../../enriched-record.js';

/** Which record it was, whose, and what it held. */
const COPIED = [
  'topic',
  'epoch',
  'partition',
  'offset',
  'recordedAtMs',
  'timeMs',
  'receiverId',
  'address',
  'status',
  'raw',
] as const;

/** The quality topic's record for a message that failed a check. */
export function encodeVerdict(message: Message): string {
  return JSON.stringify({
    [FORMAT_FIELD]: FORMAT_VERSION,
    ...Object.fromEntries(COPIED.map((key) => [MESSAGE_FIELDS[key].name, message[key]])),
    failed: checksIn(message.failedChecks),
    reasons: JSON.parse(message.checkDetails ?? '{}') as unknown,
  });
}
