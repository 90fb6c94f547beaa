import { thin } from '../../src/model/thin.js';
import { summarize, type Track } from '../../src/model/track.js';
import type { PositionRequest } from '../../src/store/positions/read-positions.js';
import type { Context } from '../context.js';
import { loadPositions } from './load-positions.js';
import type { TrackOptions } from './track-args.js';

export type TrackRequest = Omit<PositionRequest, 'choose'> & TrackOptions;

const tracksByContext = new WeakMap<Context, Map<string, Promise<Track>>>();

/**
 * Equal stored tracks are made once, since each position of a page may ask for that of its flight. A loader of its own
 * would do that a turn later, and so miss the batch of the other positions.
 */
export function loadTrack(context: Context, request: TrackRequest): Promise<Track> {
  if (request.unstored) return makeTrack(context, request);
  const tracks = tracksByContext.get(context) ?? new Map<string, Promise<Track>>();
  tracksByContext.set(context, tracks);
  const key = JSON.stringify(request);
  if (!tracks.has(key)) tracks.set(key, makeTrack(context, request));
  return tracks.get(key)!;
}

async function makeTrack(context: Context, { maxPoints, ...request }: TrackRequest): Promise<Track> {
  let summary = summarize([]);
  const positions = await loadPositions(context, {
    ...request,
    choose(sightings) {
      const points = sightings.map((sighting) => sighting.reading);
      summary = summarize(points);
      if (maxPoints === null || points.length <= maxPoints) return sightings;
      return thin(points, summary.gaps, maxPoints).map((index) => sightings[index]);
    },
  });
  return { address: request.address, positions, ...summary };
}
