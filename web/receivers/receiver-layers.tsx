import type { FeatureCollection } from 'geojson';
import type { Map as MapLibre } from 'maplibre-gl';
import { useMemo } from 'react';
import type { ReceiversQuery } from '../generated/graphql';
import { pointFeature } from '../map/point-feature';
import { type Layers, useLayers } from '../map/use-layers';

export type Receiver = NonNullable<ReceiversQuery['receivers']>['nodes'][number];

const CELLS: Layers = [
  'cells',
  {
    id: 'cells',
    type: 'fill',
    paint: {
      'fill-color': '#3fe0c0',
      'fill-opacity': ['interpolate', ['linear'], ['get', 'receiverCount'], 1, 0.06, 5, 0.26],
    },
  },
];
const RANGES: Layers = [
  'ranges',
  {
    id: 'range-fill',
    type: 'fill',
    filter: ['get', 'isSelected'],
    paint: { 'fill-color': '#5cc8ff', 'fill-opacity': 0.16 },
  },
  {
    id: 'range',
    type: 'line',
    paint: { 'line-color': '#5cc8ff', 'line-opacity': ['case', ['get', 'isSelected'], 1, 0.25] },
  },
];
const SITES: Layers = [
  'sites',
  {
    id: 'sites',
    type: 'circle',
    paint: { 'circle-radius': 9, 'circle-color': '#5cc8ff', 'circle-stroke-color': '#fff', 'circle-stroke-width': 2 },
  },
];

interface Props {
  map: MapLibre;
  receivers: Receiver[];
  cells: FeatureCollection | undefined;
  selected: string | null;
  onSelect: (id: string) => void;
}

export function ReceiverLayers({ map, receivers, cells, selected, onSelect }: Props): null {
  const outlines = useMemo(
    () =>
      receivers.flatMap(({ id, range }) =>
        (range?.geoJson.features ?? []).map((outline) => ({ ...outline, properties: { isSelected: id === selected } })),
      ),
    [receivers, selected],
  );
  const sites = useMemo(() => receivers.flatMap(({ id, location }) => pointFeature(location, { id })), [receivers]);
  useLayers(
    map,
    CELLS,
    useMemo(() => cells?.features ?? [], [cells]),
  );
  useLayers(map, RANGES, outlines);
  useLayers(map, SITES, sites, onSelect);
  return null;
}
