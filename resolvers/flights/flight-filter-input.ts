import { Field, ID, InputType } from 'type-graphql';
import { AreaInput } from '../aircraft/area-input.js';

/** A part of `AircraftFilterInput`, and checked as one. */
@InputType('FlightFilter', {
  description: 'Conditions on a flight, all of which must hold. An empty list matches nothing.',
})
export class FlightFilterInput {
  @Field(() => AreaInput, { nullable: true, description: 'With a position inside this area, within `during`.' })
  area?: AreaInput | null;

  @Field(() => [ID], { nullable: true, description: 'Of one of these addresses, in either case.' })
  addresses?: string[] | null;

  @Field(() => String, { nullable: true, description: 'With a `callsign` that starts with this, in either case.' })
  callsignPrefix?: string | null;

  @Field(() => [ID], {
    nullable: true,
    description: 'Heard within `during` by one of these receivers, among any others.',
  })
  receiverIds?: string[] | null;
}
