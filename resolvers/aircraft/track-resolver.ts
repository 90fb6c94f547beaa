import { FieldResolver, Resolver, Root } from 'type-graphql';
import { type Track, trackGeoJson } from '../../src/model/track.js';
import { GeoJson } from '../basics/geo-json.js';
import { TrackType } from './track-type.js';

@Resolver(() => TrackType)
export class TrackResolver {
  @FieldResolver(() => GeoJson, {
    description:
      'A LineString through `positions` for each stretch between gaps, or a Point for a stretch of one, with the properties `address`, `from` and `to`.',
  })
  geoJson(@Root() track: Track): object {
    return trackGeoJson(track);
  }
}
