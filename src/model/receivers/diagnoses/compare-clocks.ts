import type { TimedPoint } from '../../fits.js';
import { median } from '../../median.js';
import type { ClockOffsets } from './evidence.js';

/** A position as one receiver stamped it. */
export interface Stamp extends TimedPoint {
  receiverId: string;
}

/** About 10 m: coarse enough for decoders that round differently, and a tenth of the way between two broadcasts. */
const STEPS_PER_DEGREE = 10_000;
/** Fewer could be an aircraft that passed one place twice. */
const MIN_SHARED_BROADCASTS = 5;

/** The median differences between receivers' stamps on the same broadcasts, given the stamps of each aircraft. */
export function compareClocks(aircraft: readonly (readonly Stamp[])[]): ClockOffsets {
  const copies = aircraft.flatMap((stamps) => [...Map.groupBy(stamps, placeOf).values()]).filter(isOneBroadcast);
  const differences = new Map<string, Map<string, number[]>>();
  for (const stamps of copies) {
    for (const own of stamps) {
      const byPeer = differences.get(own.receiverId) ?? new Map<string, number[]>();
      differences.set(own.receiverId, byPeer);
      for (const peer of stamps.filter((stamp) => stamp !== own)) {
        if (!byPeer.has(peer.receiverId)) byPeer.set(peer.receiverId, []);
        byPeer.get(peer.receiverId)!.push(own.timeMs - peer.timeMs);
      }
    }
  }
  return new Map(
    [...differences].map(([receiverId, byPeer]) => {
      const peers = [...byPeer].filter(([, samples]) => samples.length >= MIN_SHARED_BROADCASTS);
      return [receiverId, new Map(peers.map(([peerId, samples]) => [peerId, median(samples)]))];
    }),
  );
}

function placeOf({ latitude, longitude }: Stamp): string {
  return `${Math.round(latitude * STEPS_PER_DEGREE)},${Math.round(longitude * STEPS_PER_DEGREE)}`;
}

/** A place that one receiver has twice is where an aircraft stood still, and dates nothing. */
function isOneBroadcast(stamps: readonly Stamp[]): boolean {
  return new Set(stamps.map((stamp) => stamp.receiverId)).size === stamps.length;
}
