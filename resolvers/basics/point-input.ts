import { Field, Float, InputType } from 'type-graphql';
import { type Point, wrapLongitude } from '../../src/model/geometry.js';
import { badArgument } from './bad-argument.js';

/** No map is dragged round the globe this often. Far beyond it, rounding keeps a longitude from being wrapped into range. */
const MAX_LONGITUDE = 1_000_000;

@InputType({ description: 'A place on the WGS 84 ellipsoid.' })
export class PointInput {
  @Field(() => Float, { description: 'Degrees north, from -90 to 90.' })
  latitude!: number;

  @Field(() => Float, { description: 'Degrees east. Values past 180, as map libraries give them, are wrapped.' })
  longitude!: number;
}

export function toPoint(point: PointInput, name: string): Point {
  return {
    latitude: toLatitude(point.latitude, `${name}.latitude`),
    longitude: wrapLongitude(toLongitude(point.longitude, `${name}.longitude`)),
  };
}

export function toLatitude(latitude: number, name: string): number {
  if (Math.abs(latitude) > 90) throw badArgument(name, `must be from -90 to 90, not ${latitude}`);
  return latitude;
}

/** Not yet wrapped. */
export function toLongitude(longitude: number, name: string): number {
  if (Math.abs(longitude) > MAX_LONGITUDE) throw badArgument(name, `must be in degrees, not ${longitude}`);
  return longitude;
}
