import { Field, ID, ObjectType } from 'type-graphql';
import type { SupervisorChange } from '../../ingest/supervisors/supervisors.js';

@ObjectType('SupervisorChange', { description: "How one table's set-up in Druid differed from what is declared." })
export class SupervisorChangeType implements SupervisorChange {
  @Field(() => ID, { description: 'The supervisor.' })
  supervisorId!: string;

  @Field(() => [String], { description: 'A line each: `+` is added, `-` removed and `~` changed.' })
  differences!: string[];

  @Field(() => Boolean, { description: 'False on a dry run, and where nothing differed.' })
  applied!: boolean;
}
