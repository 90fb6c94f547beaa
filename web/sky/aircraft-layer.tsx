import type { Map as MapLibre } from 'maplibre-gl';
import { useMemo } from 'react';
import type { PlaneFragment } from '../generated/graphql';
import { colourOf, EMERGENCY_COLOUR } from '../map/altitude-colours';
import { pointFeature } from '../map/point-feature';
import { AIRCRAFT_LAYER, type Layers, useLayers } from '../map/use-layers';

/** Placing labels is the slow part of drawing, and past this many they hide the map anyway. */
const MAX_LABELLED = 300;

const LAYERS: Layers = [
  'aircraft',
  {
    id: AIRCRAFT_LAYER,
    type: 'circle',
    filter: ['get', 'isSelected'],
    paint: {
      'circle-radius': 19,
      'circle-color': '#ffffff1f',
      'circle-stroke-color': '#fff',
      'circle-stroke-width': 1.5,
    },
  },
  {
    id: 'aircraft-labels',
    type: 'symbol',
    layout: { 'text-field': ['get', 'label'], 'text-size': 11, 'text-anchor': 'top', 'text-offset': [0, 1.3] },
    paint: { 'text-color': '#b8c5d6', 'text-halo-color': '#0a111b', 'text-halo-width': 1.2 },
  },
  {
    id: 'aircraft',
    type: 'symbol',
    layout: {
      'icon-image': ['get', 'colour'],
      'icon-rotate': ['get', 'trackDeg'],
      'icon-size': ['interpolate', ['linear'], ['zoom'], 2, 0.6, 7, 1.1],
      'icon-allow-overlap': true,
      'icon-ignore-placement': true,
    },
  },
];

interface Props {
  map: MapLibre;
  planes: PlaneFragment[];
  selected: string | null;
  onSelect: (address: string) => void;
}

export function AircraftLayer({ map, planes, selected, onSelect }: Props): null {
  const features = useMemo(
    () =>
      planes.flatMap((plane) =>
        pointFeature(plane, {
          id: plane.address,
          label: planes.length > MAX_LABELLED || plane.onGround ? '' : (plane.callsign ?? ''),
          colour: plane.emergency ? EMERGENCY_COLOUR : colourOf(plane.onGround ? null : plane.altitudeFt),
          trackDeg: plane.trackDeg ?? 0,
          isSelected: plane.address === selected,
        }),
      ),
    [planes, selected],
  );
  useLayers(map, LAYERS, features, onSelect);
  return null;
}
