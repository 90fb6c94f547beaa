import { Field, Int, ObjectType } from 'type-graphql';
import type { Airport } from '../../src/model/airports/airport.js';
import { DateTime } from '../basics/date-time.js';
import { AirportType } from './airport-type.js';

/** The root is a `Flight` of the model. */
@ObjectType('Flight', {
  description:
    'One leg of one aircraft, as far as it was heard, with its taxiing. A turnaround, a long silence or a lasting change of callsign ends it; a hole in cruise does not.',
})
export class FlightType {
  @Field(() => String, { nullable: true, description: 'The callsign that it kept; null if it sent none.' })
  callsign!: string | null;

  @Field(() => DateTime, { name: 'firstSeen', description: 'The time of its first message.' })
  fromMs!: number;

  @Field(() => DateTime, { name: 'lastSeen', description: 'The time of its last message so far.' })
  lastSeenMs!: number;

  @Field(() => DateTime, {
    name: 'takeoffAt',
    nullable: true,
    description: 'When it left the ground, if that was seen.',
  })
  takeoffMs!: number | null;

  @Field(() => DateTime, { name: 'landedAt', nullable: true, description: 'When it touched down, if that was seen.' })
  landingMs!: number | null;

  @Field(() => Int, { nullable: true, description: 'The highest barometric altitude that it reported, in feet.' })
  maxAltitudeFt!: number | null;

  @Field(() => AirportType, {
    nullable: true,
    description: 'Only where the flight was first seen on an airport and then flew, or climbing low beside one.',
  })
  origin!: Airport | null;

  @Field(() => AirportType, {
    nullable: true,
    description: 'Only where the flight was last seen on an airport, or low on its approach; never a prediction.',
  })
  destination!: Airport | null;
}
