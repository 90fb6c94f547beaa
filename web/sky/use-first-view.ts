import { useQuery } from '@apollo/client/react';
import { LngLatBounds, type Map as MapLibre } from 'maplibre-gl';
import { useEffect, useRef } from 'react';
import { polled } from '../api/polled';
import { SkyDocument } from '../generated/graphql';

const LOOK_EVERY_MS = 3000;

/** Moves the map to where the aircraft are, the first time that there are any. */
export function useFirstView(map: MapLibre, at: string | null): void {
  const hasMoved = useRef(false);
  const { data } = useQuery(SkyDocument, {
    variables: { at },
    skip: hasMoved.current,
    ...polled(at === null ? LOOK_EVERY_MS : 0),
  });
  useEffect(() => {
    const bounds = new LngLatBounds();
    for (const { latitude, longitude } of data?.airspace?.states ?? []) {
      if (latitude != null && longitude != null) bounds.extend([longitude, latitude]);
    }
    if (bounds.isEmpty() || hasMoved.current) return;
    hasMoved.current = true;
    map.fitBounds(bounds, { padding: 40, maxZoom: 8, animate: false });
  }, [map, data]);
}
