import { Field, Int, ObjectType } from 'type-graphql';

/** The root is an `Airport` of the model. */
@ObjectType('Airport', {
  description: 'A large or medium airport. The data is from OurAirports (ourairports.com), and in the public domain.',
  simpleResolvers: true,
})
export class AirportType {
  @Field(() => String, { description: 'Its four-character ICAO code, such as `EIDW`.' })
  icao!: string;

  @Field(() => String, { nullable: true, description: 'Its three-letter IATA code, such as `DUB`, if it has one.' })
  iata!: string | null;

  @Field(() => String, { description: 'Its name.' })
  name!: string;

  @Field(() => Int, { nullable: true, description: 'Feet above sea level.' })
  elevationFt!: number | null;
}
