import type { StyleSpecification } from 'maplibre-gl';

/** Countries from a file that the server has, so that the page asks nobody else for anything. */
export const OFFLINE_STYLE: StyleSpecification = {
  version: 8,
  sources: { countries: { type: 'geojson', data: `${location.origin}/countries.json`, attribution: 'Natural Earth' } },
  layers: [
    { id: 'sea', type: 'background', paint: { 'background-color': '#0a111b' } },
    { id: 'land', type: 'fill', source: 'countries', paint: { 'fill-color': '#172230' } },
    { id: 'borders', type: 'line', source: 'countries', paint: { 'line-color': '#2f4056', 'line-width': 0.8 } },
  ],
};
