import { Ctx, Field, FieldResolver, ID, ObjectType, Query, Resolver } from 'type-graphql';
import type { SupervisorStatus } from '../../ingest/supervisors/supervisor-status.js';
import { type TransformStatus, transformStatus } from '../../ingest/transform-control.js';
import { findNewestStoredMs } from '../../src/store/find-data-range.js';
import { DateTime } from '../basics/date-time.js';
import type { Context } from '../context.js';
import { oncePerExecution } from './once-per-execution.js';
import { SupervisorType } from './supervisor-type.js';
import { TransformType } from './transform-type.js';

const loadTransform = oncePerExecution(({ log }) => transformStatus(log));
const loadSupervisors = oncePerExecution(async ({ supervisors }) => supervisors?.statuses() ?? []);

@ObjectType('Pipeline', {
  description: 'The way from the raw log to the tables. Each part answers or fails by itself.',
})
class PipelineType {
  @Field(() => ID, { description: 'Always `pipeline`.' })
  id!: string;
}

@Resolver(() => PipelineType)
export class PipelineResolver {
  @Query(() => PipelineType, { description: 'How the transform and the supervisors are doing.' })
  pipeline(): PipelineType {
    return { id: 'pipeline' };
  }

  @FieldResolver(() => TransformType, { nullable: true, description: 'The transform.' })
  transform(@Ctx() context: Context): Promise<TransformStatus> {
    return loadTransform(context);
  }

  @FieldResolver(() => [SupervisorType], {
    nullable: true,
    description: 'One for each table; none on the embedded store.',
  })
  supervisors(@Ctx() context: Context): Promise<SupervisorStatus[]> {
    return loadSupervisors(context);
  }

  @FieldResolver(() => DateTime, {
    nullable: true,
    description: 'The time of the newest message that `dataRange` counts; null with none.',
  })
  newestStored(@Ctx() { reader }: Context): Promise<number | null> {
    return findNewestStoredMs(reader);
  }
}
