import { isSamePlace, SAME_BROADCAST_MS } from '../../model/fusion/fix.js';
import type { Position } from '../../model/report.js';
import type { Sky } from '../sky.js';
import { Inbox } from './inbox.js';
import { type Pull, pullOf } from './pulled-stream.js';
import { whenFilled } from './when-filled.js';

/** Over an hour of one aircraft. */
const MAX_UNREAD_POSITIONS = 10_000;
/** More than an aircraft sends in the time by which two receivers' stamps may differ. */
const SEAM_POSITIONS = 32;

export interface TrackUpdate {
  positions: readonly Position[];
}

export interface TrackChoice {
  address: string;
  /** Null for live positions only. `read` yields all that the log holds when it starts, in order, an update at a time. */
  history: { sinceMs: number; read(): AsyncIterable<readonly Position[]> } | null;
}

/**
 * The history, then live positions. Listening starts before the history is read, so the two overlap and leave no
 * hole; what the history already holds is then dropped.
 */
export async function trackUpdates(
  sky: Sky,
  { address, history }: TrackChoice,
  signal: AbortSignal,
): Promise<Pull<TrackUpdate>> {
  await whenFilled(sky, signal);
  const inbox = new Inbox<Position>(MAX_UNREAD_POSITIONS, signal);
  sky.onPosition(address, (position) => inbox.push(position), signal);

  const pages = history?.read()[Symbol.asyncIterator]();
  let seam: Position[] = [];
  let last: Position | undefined;
  const isNew = (position: Position): boolean =>
    position.timeMs >= (history?.sinceMs ?? -Infinity) &&
    (!last || (position.timeMs - last.timeMs || position.tieRank - last.tieRank) > 0) &&
    // The history and the live side can each have taken another receiver's copy, with another stamp.
    !seam.some((stored) => position.timeMs - stored.timeMs <= SAME_BROADCAST_MS && isSamePlace(stored, position));

  return pullOf(async () => {
    const page = await pages?.next();
    if (page && !page.done) {
      seam = [...seam, ...page.value].slice(-SEAM_POSITIONS);
      last = seam.at(-1);
      return { positions: page.value };
    }
    const positions: Position[] = [];
    while (positions.length === 0) {
      for (const position of await inbox.take()) if (isNew(position)) positions.push((last = position));
    }
    return { positions };
  });
}
