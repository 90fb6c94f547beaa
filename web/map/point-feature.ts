import type { Feature } from 'geojson';

interface Place {
  latitude?: number | null;
  longitude?: number | null;
}

/** A list of one, or of none if the place is unknown: for `flatMap`. */
export function pointFeature(place: Place | null | undefined, properties: Feature['properties']): Feature[] {
  if (place?.latitude == null || place.longitude == null) return [];
  return [{ type: 'Feature', geometry: { type: 'Point', coordinates: [place.longitude, place.latitude] }, properties }];
}
