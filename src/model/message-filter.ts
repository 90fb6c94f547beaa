import { type Check, checkBit } from './check.js';
import type { Message, MessageStatus } from './message.js';

/** Null lets everything through; an empty list, nothing. */
export interface MessageFilter {
  addresses: readonly string[] | null;
  receiverIds: readonly string[] | null;
  status: MessageStatus | null;
  failedCheck: Check | null;
}

export function matchesMessage(filter: MessageFilter, message: Message): boolean {
  return (
    (!filter.status || message.status === filter.status) &&
    (!filter.failedCheck || (message.failedChecks & checkBit(filter.failedCheck)) !== 0) &&
    (!filter.receiverIds || filter.receiverIds.includes(message.receiverId)) &&
    (!filter.addresses || (message.address !== null && filter.addresses.includes(message.address)))
  );
}
