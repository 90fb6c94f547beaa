import { Field, ObjectType } from 'type-graphql';
import { DateTime } from '../basics/date-time.js';
import { AircraftReportType } from './aircraft-report-type.js';

@ObjectType('AircraftState', {
  description: 'What is known of an aircraft at one moment.',
  implements: AircraftReportType,
  simpleResolvers: true,
})
export class AircraftStateType {
  @Field(() => DateTime, { name: 'lastSeen', simple: false, description: 'The time of its newest message.' })
  lastSeenMs!: number;

  @Field(() => DateTime, {
    name: 'positionTime',
    simple: false,
    nullable: true,
    description: 'When it was at `latitude` and `longitude`.',
  })
  positionTimeMs!: number | null;
}
