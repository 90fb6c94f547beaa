import { Field, Float, ObjectType } from 'type-graphql';
import type { Point } from '../../src/model/geometry.js';

@ObjectType('Point', { description: 'A place on the WGS 84 ellipsoid.' })
export class PointType implements Point {
  @Field(() => Float, { description: 'Degrees north.' })
  latitude!: number;

  @Field(() => Float, { description: 'Degrees east.' })
  longitude!: number;
}
