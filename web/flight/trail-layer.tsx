import type { Feature } from 'geojson';
import type { Map as MapLibre } from 'maplibre-gl';
import { useMemo } from 'react';
import type { TrailPointFragment } from '../generated/graphql';
import { colourOf } from '../map/altitude-colours';
import { pointFeature } from '../map/point-feature';
import { type Layers, useLayers } from '../map/use-layers';
import { MINUTE_MS } from '../parts/format';

const LAYERS: Layers = [
  'trail',
  {
    id: 'trail',
    type: 'line',
    layout: { 'line-cap': 'round' },
    paint: { 'line-color': ['get', 'colour'], 'line-width': 2.5 },
  },
  {
    id: 'trail-points',
    type: 'circle',
    filter: ['has', 'id'],
    paint: {
      'circle-color': ['case', ['get', 'isPicked'], '#fff', ['get', 'colour']],
      'circle-radius': ['case', ['get', 'isPicked'], 6, 1.8],
      // An unseen rim makes a point large enough to hit.
      'circle-stroke-width': 6,
      'circle-stroke-opacity': 0,
    },
  },
];

interface Props {
  map: MapLibre;
  trail: TrailPointFragment[];
  picked: string | null;
  onPick: (id: string) => void;
}

export function TrailLayer({ map, trail, picked, onPick }: Props): null {
  const features = useMemo(
    () =>
      trail.flatMap((point, at) => {
        const colour = colourOf(point.altitudeFt);
        return [
          ...stepTo(point, trail[at - 1], colour),
          ...pointFeature(point, { id: point.id, colour, isPicked: point.id === picked }),
        ];
      }),
    [trail, picked],
  );
  useLayers(map, LAYERS, features, onPick);
  return null;
}

/** No line crosses a gap, and one over the antimeridian goes the short way. */
function stepTo(point: TrailPointFragment, before: TrailPointFragment | undefined, colour: string): Feature[] {
  if (!before || Date.parse(point.time) - Date.parse(before.time) > MINUTE_MS) return [];
  const west = before.longitude + 360 * Math.round((point.longitude - before.longitude) / 360);
  const coordinates = [
    [west, before.latitude],
    [point.longitude, point.latitude],
  ];
  return [{ type: 'Feature', geometry: { type: 'LineString', coordinates }, properties: { colour } }];
}
