import { Field, ID, ObjectType } from 'type-graphql';

/** The root of `AircraftType`. Any report is one. */
export interface Aircraft {
  address: string;
}

@ObjectType('Aircraft', {
  description:
    "An identity. What changes over time hangs below it, so that a client's cache never mixes past and present.",
  simpleResolvers: true,
})
export class AircraftType implements Aircraft {
  @Field(() => ID, { description: 'Six upper-case hex digits, after `~` for a non-ICAO address.' })
  address!: string;
}
