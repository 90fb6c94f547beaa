import { Field, Float, ObjectType } from 'type-graphql';
import type { PositionSource } from '../../src/model/message.js';
import { DateTime } from '../basics/date-time.js';
import { AircraftReportType } from './aircraft-report-type.js';
import { PositionSourceEnum } from './position-source-enum.js';

@ObjectType('Position', {
  description: 'One broadcast position, however many receivers heard it, with the rest of the state at that moment.',
  implements: AircraftReportType,
  simpleResolvers: true,
})
export class PositionType {
  @Field(() => DateTime, { name: 'time', simple: false, description: 'When the aircraft was here.' })
  timeMs!: number;

  @Field(() => Float, { description: 'Degrees north.' })
  latitude!: number;

  @Field(() => Float, { description: 'Degrees east.' })
  longitude!: number;

  @Field(() => PositionSourceEnum, { description: 'How the position was found.' })
  source!: PositionSource;
}
