import { type AircraftFilter, matchesFilter } from '../../model/aircraft-filter.js';
import type { EventKind, SkyEvent } from '../sky-event.js';
import type { Sky } from '../sky.js';
import { Inbox } from './inbox.js';
import { Newcomers } from './newcomers.js';
import { type Pull, pullOf } from './pulled-stream.js';
import { watchArea } from './watch-area.js';
import { whenFilled } from './when-filled.js';

/** A whole sky can appear at once, when a network comes back. */
const MAX_UNREAD_EVENTS = 100_000;

export interface EventChoice {
  /** Null for all. */
  kinds: readonly EventKind[] | null;
  filter: AircraftFilter;
}

/** What happens from now on, in order. */
export async function eventBatches(
  sky: Sky,
  { kinds, filter }: EventChoice,
  signal: AbortSignal,
): Promise<Pull<SkyEvent[]>> {
  await whenFilled(sky, signal);
  const inbox = new Inbox<SkyEvent>(MAX_UNREAD_EVENTS, signal);
  const isWanted = (kind: EventKind): boolean => !kinds || kinds.includes(kind);
  const newcomers = new Newcomers(sky, filter, (event) => inbox.push(event), signal);
  const post = (event: SkyEvent): void => {
    newcomers.check(event.state.address);
    inbox.push(event);
  };

  // Registered first, so that an aircraft's LEFT_AREA precedes its LOST.
  const { area } = filter;
  if (area && (isWanted('ENTERED_AREA') || isWanted('LEFT_AREA') || isWanted('LOST'))) {
    watchArea(sky, { ...filter, area }, (event) => isWanted(event.kind) && post(event), signal);
  }

  sky.onEvent((event) => {
    if (!isWanted(event.kind)) return;
    if (matchesFilter(event.state, filter)) post(event);
    else if (event.kind === 'APPEARED') newcomers.add(event.state.address);
  }, signal);

  return pullOf(() => inbox.take());
}
