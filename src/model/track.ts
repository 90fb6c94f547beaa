import { splitLine } from './geo-json.js';
import { distanceKm } from './geometry.js';
import type { TimedPoint } from './fits.js';
import { MINUTE_MS, type Period } from './period.js';
import type { Position } from './report.js';

/** A longer stretch with no position is a gap. */
const GAP_MS = MINUTE_MS;

/** What is measured on all of a track's positions, before any thinning. */
interface TrackSummary {
  positionCount: number;
  distanceKm: number;
  gaps: Period[];
}

export interface Track extends TrackSummary {
  address: string;
  positions: readonly Position[];
}

/** The distance crosses each gap by the great circle. */
export function summarize(points: readonly TimedPoint[]): TrackSummary {
  const summary: TrackSummary = { positionCount: points.length, distanceKm: 0, gaps: [] };
  for (let index = 1; index < points.length; index++) {
    const from = points[index - 1];
    const to = points[index];
    summary.distanceKm += distanceKm(from, to);
    if (to.timeMs - from.timeMs > GAP_MS) summary.gaps.push({ fromMs: from.timeMs, toMs: to.timeMs });
  }
  return summary;
}

/** A feature for each stretch between gaps and each side of the antimeridian: a LineString, or a Point if it is one. */
export function trackGeoJson(track: Track): object {
  const features = stretchesOf(track).flatMap((stretch) => {
    const properties = {
      address: track.address,
      from: new Date(stretch[0].timeMs).toISOString(),
      to: new Date(stretch[stretch.length - 1].timeMs).toISOString(),
    };
    return splitLine(stretch).map((line) => ({
      type: 'Feature',
      properties,
      geometry: line.length > 1 ? { type: 'LineString', coordinates: line } : { type: 'Point', coordinates: line[0] },
    }));
  });
  return { type: 'FeatureCollection', features };
}

function stretchesOf({ positions, gaps }: Track): Position[][] {
  const stretches: Position[][] = [];
  let nextGap = 0;
  for (const position of positions) {
    const gapBefore = nextGap;
    while (nextGap < gaps.length && gaps[nextGap].toMs <= position.timeMs) nextGap++;
    if (stretches.length === 0 || nextGap > gapBefore) stretches.push([]);
    stretches[stretches.length - 1].push(position);
  }
  return stretches;
}
