import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { feature } from 'topojson-client';

/** Natural Earth's countries as one GeoJSON geometry that a flat map draws properly. */
export function countries() {
  const atlas = JSON.parse(readFileSync(createRequire(import.meta.url).resolve('world-atlas/countries-50m.json')));
  const polygons = feature(atlas, atlas.objects.countries).features.flatMap(({ geometry }) =>
    geometry.type === 'Polygon' ? [geometry.coordinates] : geometry.coordinates,
  );
  const geometries = polygons.map((rings) => ({ type: 'Polygon', coordinates: rings.map(flatten) }));
  return { type: 'GeometryCollection', geometries };
}

/** The atlas is spherical: a ring may jump from 180 to -180, and Antarctica's goes round the pole. */
function flatten(ring) {
  let previous = ring[0][0];
  const points = ring.map(([longitude, latitude]) => {
    previous = longitude + 360 * Math.round((previous - longitude) / 360);
    return [previous, latitude].map((degrees) => Number(degrees.toFixed(3)));
  });
  const [first, last] = [points[0], points.at(-1)];
  return Math.abs(first[0] - last[0]) < 180 ? points : [...points, [last[0], -90], [first[0], -90], first];
}
