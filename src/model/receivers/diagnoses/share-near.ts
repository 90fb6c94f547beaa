import { distanceKm, type Point } from '../../geometry.js';
import type { HeardPlace } from './evidence.js';

/** The radio horizon of a high aircraft is about 450 km. The rest is for mountain tops, ducting and coarse places. */
export const EARSHOT_KM = 750;

/** The share of positions that lie within `radiusKm` of any of the sites. */
export function shareNear(heard: readonly HeardPlace[], sites: readonly Point[], radiusKm = EARSHOT_KM): number {
  const count = (places: readonly HeardPlace[]): number => places.reduce((sum, place) => sum + place.positionCount, 0);
  return count(heard.filter((place) => sites.some((site) => distanceKm(site, place) <= radiusKm))) / count(heard);
}

/** Where most was heard. `heard` is not empty. */
export function busiestPlace(heard: readonly HeardPlace[]): HeardPlace {
  return heard.reduce((best, place) => (place.positionCount > best.positionCount ? place : best));
}
