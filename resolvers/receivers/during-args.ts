import { ArgsType, Field } from 'type-graphql';
import { TimeRange } from '../basics/time-range.js';

@ArgsType()
export class DuringArgs {
  @Field(() => TimeRange, { description: "On the messages' `time`." })
  during!: TimeRange;
}
