import { Field, Float, Int, ObjectType } from 'type-graphql';
import type { Period } from '../../src/model/period.js';
import type { Position } from '../../src/model/report.js';
import { PeriodType } from '../basics/period-type.js';
import { PositionType } from './position-type.js';

@ObjectType('Track', { description: "An aircraft's way through a period, from all its receivers together." })
export class TrackType {
  @Field(() => [PositionType], { description: 'In time order, thinned to `maxPoints`.' })
  positions!: readonly Position[];

  @Field(() => Int, { description: 'Before thinning.' })
  positionCount!: number;

  @Field(() => Float, { description: 'Kilometres along all positions before thinning, and straight across gaps.' })
  distanceKm!: number;

  @Field(() => [PeriodType], { description: 'Stretches of over 60 s between two positions.' })
  gaps!: Period[];
}
