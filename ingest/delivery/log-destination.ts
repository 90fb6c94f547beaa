import type { Log } from '../../src/log/log.js';
import type { RawHeader } from '../../src/log/raw-record.js';
import { digest } from '../digest.js';
import { readHeaders } from '../transform/read-headers.js';
import type { Destination } from './destination.js';
import { toEntries } from './to-entries.js';

export function logDestination(log: Log, headers: readonly RawHeader[]): Destination {
  const { receiverId } = readHeaders(headers);
  return {
    async send({ lines, origin }) {
      const appended = await log.append(
        toEntries(lines, headers),
        origin ? { ...origin, source: scopeSource(receiverId, origin.source) } : undefined,
      );
      return { ...appended, queryable: appended.messages !== null };
    },
  };
}

/** Senders choose their sources. Without `receiverId`, a feeder could use up another receiver's sequence numbers. */
export function scopeSource(receiverId: string, source: string): string {
  return digest(receiverId, source);
}
