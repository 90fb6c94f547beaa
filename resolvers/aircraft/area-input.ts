import { Field, Float, InputType } from 'type-graphql';
import { type Area, boxArea, circleArea, polygonArea } from '../../src/model/area.js';
import { ContrailError } from '../../src/model/contrail-error.js';
import { badArgument } from '../basics/bad-argument.js';
import { PointInput, toLatitude, toLongitude, toPoint } from '../basics/point-input.js';

/** Enough for an airspace's or a country's outline. Each position inside its bounds is tested against every edge. */
const MAX_CORNERS = 1000;

@InputType('Box', {
  description:
    '`west` above `east` crosses the antimeridian. Longitudes past 180, as map libraries give them, are wrapped.',
})
class BoxInput {
  @Field(() => Float, { description: 'Degrees north, from -90 up to `north`.' })
  south!: number;

  @Field(() => Float, { description: 'Degrees east.' })
  west!: number;

  @Field(() => Float, { description: 'Degrees north, up to 90.' })
  north!: number;

  @Field(() => Float, { description: 'Degrees east.' })
  east!: number;
}

@InputType('Circle', { description: 'Everywhere within a distance of a point.' })
class CircleInput {
  @Field(() => PointInput, { description: 'The point.' })
  center!: PointInput;

  @Field(() => Float, { description: 'Kilometres along the ground.' })
  radiusKm!: number;
}

@InputType('Area', { description: 'A part of the globe. Give exactly one shape.' })
export class AreaInput {
  @Field(() => BoxInput, { nullable: true, description: 'Between two parallels and two meridians, edges included.' })
  box?: BoxInput;

  @Field(() => CircleInput, { nullable: true, description: 'Around a point.' })
  circle?: CircleInput;

  @Field(() => [PointInput], {
    nullable: true,
    description: `From 3 to ${MAX_CORNERS} corners, in either direction. Edges are straight in latitude and longitude and take the shorter way round. A ring around the globe holds its nearer pole.`,
  })
  polygon?: PointInput[];
}

export function toArea({ box, circle, polygon = [] }: AreaInput, name: string): Area {
  if (box) {
    const south = toLatitude(box.south, `${name}.box.south`);
    const north = toLatitude(box.north, `${name}.box.north`);
    if (south > north) throw badArgument(`${name}.box`, 'is upside down: `south` is above `north`');
    const west = toLongitude(box.west, `${name}.box.west`);
    const east = toLongitude(box.east, `${name}.box.east`);
    return boxArea({ south, west, north, east });
  }
  if (circle) {
    if (circle.radiusKm < 0) throw badArgument(`${name}.circle.radiusKm`, 'must not be negative');
    return circleArea(toPoint(circle.center, `${name}.circle.center`), circle.radiusKm);
  }
  if (polygon.length < 3) throw badArgument(`${name}.polygon`, 'needs at least three corners');
  if (polygon.length > MAX_CORNERS) {
    throw new ContrailError(
      'LIMIT_EXCEEDED',
      `Argument "${name}.polygon" has over ${MAX_CORNERS} corners. Simplify it.`,
    );
  }
  return polygonArea(polygon.map((corner, index) => toPoint(corner, `${name}.polygon[${index}]`)));
}
