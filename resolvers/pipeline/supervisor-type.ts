import { Field, ID, ObjectType } from 'type-graphql';
import type { SupervisorStatus } from '../../ingest/supervisors/supervisor-status.js';
import { SafeInt } from '../basics/safe-int.js';

@ObjectType('Supervisor', { description: 'What loads the enriched topic into one Druid table.' })
export class SupervisorType implements SupervisorStatus {
  @Field(() => ID, { description: "Its table's name." })
  id!: string;

  @Field(() => String, {
    description: "Druid's detailed state, such as RUNNING; MISSING if there is no such supervisor.",
  })
  state!: string;

  @Field(() => Boolean, { description: 'False if it is missing, if Druid says so, or if it is ahead of its topic.' })
  healthy!: boolean;

  @Field(() => Boolean, { description: 'Whether it has been told to stop reading.' })
  suspended!: boolean;

  @Field(() => String, { nullable: true, description: 'The topic that it reads; null if it is missing.' })
  topic!: string | null;

  @Field(() => SafeInt, {
    nullable: true,
    description: 'Offsets that it has yet to read; null until Druid has measured it.',
  })
  lagRecords!: number | null;

  @Field(() => SafeInt, {
    nullable: true,
    description: 'Records that its running tasks could not parse; null with no task.',
  })
  parseErrorCount!: number | null;

  @Field(() => [String], { description: 'What `applySupervisors` would change, a line each.' })
  drift!: string[];

  @Field(() => [String], { description: "Druid's latest errors for it, each after its time." })
  recentErrors!: string[];
}
