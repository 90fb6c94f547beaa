import { compareText } from '../../model/message.js';
import type { Period } from '../../model/period.js';
import type { Reader } from '../store.js';
import { findHearings } from './find-hearings.js';

export interface Overlaps {
  /** Aircraft that nobody else heard. */
  uniqueAircraftCount: number;
  /** The receivers that heard any of the same aircraft, those with the most first. */
  others: { receiverId: string; sharedAircraftCount: number }[];
}

export async function findOverlaps(
  reader: Reader,
  receiverIds: readonly string[],
  period: Period,
): Promise<Overlaps[]> {
  const aircraft = await findHearings(reader, receiverIds, period);
  // Receivers are numbered, those asked for first, because the loop below runs for each pair that shares an aircraft.
  const ids = [...new Set([...receiverIds, ...aircraft.flat().map((hearing) => hearing.receiverId)])];
  const numbers = new Map(ids.map((id, number) => [id, number]));
  const tallies = receiverIds.map(() => ({ unique: 0, shared: new Uint32Array(ids.length) }));
  for (const hearings of aircraft) {
    const hearers = hearings.map((hearing) => numbers.get(hearing.receiverId)!);
    for (const hearer of hearers.filter((number) => number < tallies.length)) {
      const tally = tallies[hearer];
      if (hearers.length === 1) tally.unique++;
      for (const other of hearers) if (other !== hearer) tally.shared[other]++;
    }
  }
  return tallies.map(({ unique, shared }) => ({
    uniqueAircraftCount: unique,
    others: ids
      .flatMap((receiverId, number) => (shared[number] > 0 ? { receiverId, sharedAircraftCount: shared[number] } : []))
      .sort((a, b) => b.sharedAircraftCount - a.sharedAircraftCount || compareText(a.receiverId, b.receiverId)),
  }));
}
