import { latestStay, type Stay } from '../../model/receivers/stay.js';
import { ALL_TIME } from '../fragments.js';
import type { Reader } from '../store.js';
import { findStays, type SeenRange } from './find-stays.js';

type ReceiverHistory = Pick<Stay, 'location' | 'firstMs'> & SeenRange;

/** Each receiver's first and last stored message, and its latest location; null for one with nothing stored. */
export async function findHistories(
  reader: Reader,
  receiverIds: readonly string[],
): Promise<(ReceiverHistory | null)[]> {
  const staysOfEach = await findStays(reader, receiverIds, { period: ALL_TIME, byBucket: false });
  return staysOfEach.map((stays) => {
    const latest = latestStay(stays.map((stay) => ({ ...stay, lastMs: stay.lastSeenMs })));
    if (!latest) return null;
    const firstSeenMs = stays.reduce((minMs, stay) => Math.min(minMs, stay.firstSeenMs), Infinity);
    return { location: latest.location, firstMs: stays[0].firstMs, firstSeenMs, lastSeenMs: latest.lastMs };
  });
}
