import type { Map as MapLibre } from 'maplibre-gl';
import { useEffect, useState } from 'react';
import type { Box } from '../generated/graphql';

/** What the map shows, as it stood when it last came to rest. The API wraps longitudes past 180 itself. */
export function useViewport(map: MapLibre): Box {
  const [box, setBox] = useState(() => boxOf(map));
  useEffect(() => map.on('moveend', () => setBox(boxOf(map))).unsubscribe, [map]);
  return box;
}

function boxOf(map: MapLibre): Box {
  const [[west, south], [east, north]] = map.getBounds().toArray();
  return { south, west, north, east };
}
