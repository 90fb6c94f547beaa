import { distanceKm, type Point } from '../../geometry.js';
import { latestStay } from '../stay.js';
import type { Evidence } from './evidence.js';
import { formatPoint } from './format-point.js';
import { busiestPlace, shareNear } from './share-near.js';

/** With this much in earshot the location is right, and the rest is ducting or another site's. */
const MIN_SHARE_NEAR = 0.1;

const SLIPS: [slip: string, undo: (site: Point) => Point][] = [
  ['Latitude and longitude look swapped', (site) => ({ latitude: site.longitude, longitude: site.latitude })],
  [
    'The longitude seems to have the wrong sign (west is negative)',
    (site) => ({ ...site, longitude: -site.longitude }),
  ],
  ['The latitude seems to have the wrong sign (south is negative)', (site) => ({ ...site, latitude: -site.latitude })],
];

export function wrongLocation({ stays, heard }: Evidence): string | null {
  const site = latestStay(stays)?.location;
  if (!site || heard.length === 0) return null;
  // A receiver that moved heard each place from one of its sites.
  const sites = new Map(stays.flatMap(({ location }) => (location ? [[formatPoint(location, 1), location]] : [])));
  if (shareNear(heard, [...sites.values()]) >= MIN_SHARE_NEAR) return null;

  const busiest = busiestPlace(heard);
  const finding =
    `It declares ${formatPoint(site)}, but hears aircraft around ${formatPoint(busiest, 0)}, ` +
    `${Math.round(distanceKm(site, busiest))} km away.`;
  for (const [slip, undo] of SLIPS) {
    const meant = undo(site);
    if (Math.abs(meant.latitude) <= 90 && shareNear(heard, [meant]) >= 1 - MIN_SHARE_NEAR) {
      return `${finding} ${slip}: declare ${formatPoint(meant)}.`;
    }
  }
  return `${finding} Correct ReceiverLat and ReceiverLon, or --location.`;
}
