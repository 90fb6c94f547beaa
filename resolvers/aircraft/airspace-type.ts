import { Field, Int, ObjectType } from 'type-graphql';
import type { Airspace } from '../../src/model/airspace.js';
import type { AircraftState } from '../../src/model/report.js';
import { DateTime } from '../basics/date-time.js';
import { AircraftStateType } from './aircraft-state-type.js';

@ObjectType('Airspace', { description: 'The aircraft that were heard in the minute up to an instant.' })
export class AirspaceType implements Airspace {
  @Field(() => DateTime, { name: 'time', description: 'The instant.' })
  timeMs!: number;

  @Field(() => [AircraftStateType], {
    description: 'Nearest to `nearestTo` first, or else by address; at most `first`.',
  })
  states!: readonly AircraftState[];

  @Field(() => Int, { description: 'How many aircraft match, before the cap.' })
  totalCount!: number;
}
