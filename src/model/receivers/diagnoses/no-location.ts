import { latestStay } from '../stay.js';
import type { Evidence } from './evidence.js';

export function noLocation({ stays }: Evidence): string | null {
  if (latestStay(stays)?.location !== null) return null;
  return (
    'It declares no usable location, so it has no range. Set ReceiverLat and ReceiverLon, or --location LAT,LON, ' +
    'in decimal degrees. 0,0 counts as none, and so does a latitude past 90, as when the two are swapped.'
  );
}
