import { ArgsType, Field } from 'type-graphql';
import { TimeRange } from '../basics/time-range.js';
import { FlightPageArgs } from './flight-connection.js';

@ArgsType()
export class FlightsArgs extends FlightPageArgs {
  @Field(() => TimeRange, { description: 'When. A flight is given whole, also where it reaches beyond this.' })
  during!: TimeRange;
}
