import { Map as MapLibre, NavigationControl, setWorkerUrl } from 'maplibre-gl';
import { type ReactNode, useEffect, useRef } from 'react';
import { COLOURS, EMERGENCY_COLOUR } from './altitude-colours';
import { OFFLINE_STYLE } from './offline-style';
import { planeImage } from './plane-image';

setWorkerUrl('/map-worker.js');

interface Props {
  mapStyle: string | null;
  onLoad: (map: MapLibre) => void;
}

export function MapView({ mapStyle, onLoad }: Props): ReactNode {
  const container = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const map = new MapLibre({
      container: container.current!,
      style: mapStyle ?? OFFLINE_STYLE,
      zoom: 1,
      maxPitch: 0,
      dragRotate: false,
      // Labels would otherwise fade in again at every update.
      fadeDuration: 0,
    });
    map.addControl(new NavigationControl({ showCompass: false }), 'top-right');
    map.once('style.load', () => {
      for (const colour of [...COLOURS, EMERGENCY_COLOUR]) map.addImage(colour, planeImage(colour), { pixelRatio: 2 });
      onLoad(map);
    });
    return () => map.remove();
  }, [mapStyle, onLoad]);
  return <div className="map" ref={container} />;
}
