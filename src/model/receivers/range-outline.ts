import type { Feature, FeatureCollection, MultiPolygon } from 'geojson';
import { splitPolygon } from '../geo-json.js';
import { type Point, pointAt } from '../geometry.js';

/** A line of constant bearing from a receiver is a curve on the map, so it gets a point this often. */
const SPOKE_STEP_KM = 25;

/** The farthest position in the sector that starts at `bearingDeg`, seen from one declared location. */
export interface Reach extends Point {
  bearingDeg: number;
  rangeKm: number;
}

/** Clockwise from north, the farthest of each sector that has any. */
export function farthestBySector(reaches: readonly Reach[]): Reach[] {
  return [...Map.groupBy(reaches, (reach) => reach.bearingDeg).values()]
    .map((rivals) => rivals.reduce((best, reach) => (reach.rangeKm > best.rangeKm ? reach : best)))
    .sort((a, b) => a.bearingDeg - b.bearingDeg);
}

/** A feature for each location, since a receiver may move. */
export function outlineGeoJson(reaches: readonly Reach[], sectorDeg: number): FeatureCollection<MultiPolygon> {
  const sites = Map.groupBy(reaches, (reach) => `${reach.latitude},${reach.longitude}`);
  const features = [...sites.keys()].sort().map((site): Feature<MultiPolygon> => {
    const sectors = farthestBySector(sites.get(site)!);
    const { latitude, longitude } = sectors[0];
    const coordinates = fans(sectors, sectorDeg).flatMap((fan) => splitPolygon(ringOf(fan, sectorDeg)));
    const maxRangeKm = Math.max(...sectors.map((sector) => sector.rangeKm));
    return {
      type: 'Feature',
      properties: { latitude, longitude, maxRangeKm },
      geometry: { type: 'MultiPolygon', coordinates },
    };
  });
  return { type: 'FeatureCollection', features };
}

/** Runs of neighbouring sectors. Each is a polygon of its own, because one ring may not return to the receiver twice. */
function fans(sectors: readonly Reach[], sectorDeg: number): Reach[][] {
  const follows = (before: Reach, after: Reach): boolean => (before.bearingDeg + sectorDeg) % 360 === after.bearingDeg;
  const start = sectors.findIndex((sector, index) => !follows(sectors.at(index - 1)!, sector));
  if (start < 0) return [[...sectors]];
  const runs: Reach[][] = [];
  for (const sector of [...sectors.slice(start), ...sectors.slice(0, start)]) {
    const run = runs.at(-1);
    if (run && follows(run.at(-1)!, sector)) run.push(sector);
    else runs.push([sector]);
  }
  return runs;
}

function ringOf(fan: readonly Reach[], sectorDeg: number): Point[] {
  const [site] = fan;
  const last = fan[fan.length - 1];
  const isClosed = fan.length * sectorDeg >= 360;
  const ring = fan.flatMap(({ bearingDeg, rangeKm }, index) => {
    const beforeKm = index > 0 || isClosed ? fan.at(index - 1)!.rangeKm : 0;
    return [...spoke(site, bearingDeg, beforeKm, rangeKm), pointAt(site, bearingDeg, rangeKm)];
  });
  return isClosed ? ring : [...ring, ...spoke(site, last.bearingDeg + sectorDeg, last.rangeKm, 0)];
}

/** The points on a bearing from one range up to but not including another. */
function spoke(site: Point, bearingDeg: number, fromKm: number, toKm: number): Point[] {
  const length = Math.ceil(Math.abs(toKm - fromKm) / SPOKE_STEP_KM);
  return Array.from({ length }, (_, step) => pointAt(site, bearingDeg, fromKm + ((toKm - fromKm) * step) / length));
}
