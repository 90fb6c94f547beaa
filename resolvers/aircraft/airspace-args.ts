import { ArgsType, Field, Int } from 'type-graphql';
import type { AirspaceView } from '../../src/model/airspace.js';
import { checkFirst } from '../basics/connection.js';
import { PointInput, toPoint } from '../basics/point-input.js';
import { AircraftFilterInput, toAircraftFilter } from './aircraft-filter-input.js';

/** Twice as many aircraft as are ever in the air. */
const MAX_STATES = 50_000;

@ArgsType()
export class AirspaceArgs {
  @Field(() => AircraftFilterInput, { nullable: true, description: 'Only the aircraft whose state matches.' })
  filter?: AircraftFilterInput | null;

  @Field(() => PointInput, {
    nullable: true,
    description: 'Sorts by distance from here, so that the nearest are kept.',
  })
  nearestTo?: PointInput | null;

  @Field(() => Int, { defaultValue: 5000, description: `The most aircraft to give, up to ${MAX_STATES}.` })
  first!: number;
}

export function toAirspaceView({ filter, nearestTo, first }: AirspaceArgs): AirspaceView {
  return {
    filter: toAircraftFilter(filter),
    nearestTo: nearestTo ? toPoint(nearestTo, 'nearestTo') : null,
    first: checkFirst(first, MAX_STATES),
  };
}
