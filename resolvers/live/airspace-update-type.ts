import { Field, ID, Int, ObjectType } from 'type-graphql';
import type { AirspaceUpdate, Removal, RemovalReason } from '../../src/live/streams/scene.js';
import type { AircraftState } from '../../src/model/report.js';
import { AircraftStateType } from '../aircraft/aircraft-state-type.js';
import { DateTime } from '../basics/date-time.js';
import { defineEnum } from '../basics/define-enum.js';

const RemovalReasonEnum = defineEnum<RemovalReason>('RemovalReason', 'Why an aircraft has left the picture.', {
  LEFT_FILTER: 'It is still heard, but no longer matches.',
  TIMED_OUT: 'It has not been heard for 60 s.',
  OVER_LIMIT: 'It still matches, but is no longer among the `first`.',
});

@ObjectType('Removal', { description: 'An aircraft to take out of the picture.' })
class RemovalType implements Removal {
  @Field(() => ID, { description: 'Its address, which is also the id of its live state.' })
  address!: string;

  @Field(() => RemovalReasonEnum, { description: 'Why it goes.' })
  reason!: RemovalReason;
}

@ObjectType('AirspaceUpdate', { description: 'What has changed in a picture of the sky since the update before.' })
export class AirspaceUpdateType implements Omit<AirspaceUpdate, 'isShared'> {
  @Field(() => DateTime, { name: 'time', description: 'When the update was made.' })
  timeMs!: number;

  @Field(() => Boolean, { description: 'True when `updated` is the whole picture: forget what you had.' })
  reset!: boolean;

  @Field(() => [AircraftStateType], {
    description: 'The whole states of the aircraft that are new or have changed, in the order of `Query.airspace`.',
  })
  updated!: readonly AircraftState[];

  @Field(() => [RemovalType], { description: 'The aircraft that were in the picture and no longer are.' })
  removed!: readonly Removal[];

  @Field(() => Int, { description: 'How many aircraft match; above `first` when the picture is capped.' })
  totalCount!: number;
}
