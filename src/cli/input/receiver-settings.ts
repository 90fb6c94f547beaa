import { InvalidArgumentError, type Option } from 'commander';
import { MAX_RECEIVER_ID_BYTES } from '../../../ingest/transform/read-headers.js';
import type { Point } from '../../model/geometry.js';
import { location, setting } from '../setting.js';

export interface ReceiverSettings {
  receiver: string;
  location?: Point;
}

export function receiverSettings({ required }: { required: boolean }): Option[] {
  return [
    setting('--receiver <id>', "the receiver's id", receiverId).makeOptionMandatory(required),
    setting('--location <lat,lon>', 'where its antenna stands, for ranges and coverage', location),
  ];
}

/** An id must come through an HTTP header as it is. */
function receiverId(text: string): string {
  if (text && text === text.trim() && !/\p{Cc}/u.test(text) && Buffer.byteLength(text) <= MAX_RECEIVER_ID_BYTES)
    return text;
  throw new InvalidArgumentError(
    `Give 1 to ${MAX_RECEIVER_ID_BYTES} bytes, with no control character and no space at either end.`,
  );
}
