import type { Feature } from 'geojson';
import type { GeoJSONSource, LayerSpecification, Map as MapLibre, MapLayerMouseEvent } from 'maplibre-gl';
import { useEffect } from 'react';

type Sourceless<Layer> = Layer extends unknown ? Omit<Layer, 'source'> : never;

/** Layers over one source. A click on the last of them is reported. */
export type Layers = [source: string, ...layers: Sourceless<LayerSpecification>[]];

/** The lowest layer of the aircraft, which all others go below. */
export const AIRCRAFT_LAYER = 'aircraft-halo';

/** Draws `features` for as long as the component is shown. `onPick` gets the `id` property of a clicked one. */
export function useLayers(map: MapLibre, spec: Layers, features: Feature[], onPick?: (id: string) => void): void {
  useEffect(() => {
    const [source, ...layers] = spec;
    const above = map.getLayer(AIRCRAFT_LAYER)?.id;
    map.addSource(source, { type: 'geojson', data: { type: 'FeatureCollection', features: [] } });
    for (const layer of layers) map.addLayer({ ...layer, source } as LayerSpecification, above);
    return () => {
      for (const { id } of layers) map.removeLayer(id);
      map.removeSource(source);
    };
  }, [map, spec]);

  useEffect(() => {
    void map.getSource<GeoJSONSource>(spec[0])?.setData({ type: 'FeatureCollection', features });
  }, [map, spec, features]);

  useEffect(() => {
    if (!onPick) return;
    const [, ...layers] = spec;
    const { id } = layers[layers.length - 1];
    const pick = (event: MapLayerMouseEvent): void => onPick(event.features![0].properties.id);
    const listeners = [
      map.on('click', id, pick),
      map.on('mouseenter', id, () => (map.getCanvas().style.cursor = 'pointer')),
      map.on('mouseleave', id, () => (map.getCanvas().style.cursor = '')),
    ];
    return () => listeners.forEach((listener) => listener.unsubscribe());
  }, [map, spec, onPick]);
}
