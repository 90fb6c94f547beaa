import { Field, ID, ObjectType } from 'type-graphql';
import type { TransformStatus } from '../../ingest/transform-control.js';
import { SafeInt } from '../basics/safe-int.js';

@ObjectType('Transform', { description: 'The job that turns raw records into messages, over all its processes.' })
export class TransformType implements TransformStatus {
  @Field(() => ID, { description: 'Always `transform`.' })
  id!: string;

  @Field(() => String, { description: "The version of this server's transform." })
  version!: string;

  @Field(() => Boolean, { description: 'Whether an operator has paused it. Lines are still taken in meanwhile.' })
  paused!: boolean;

  @Field(() => SafeInt, { description: 'Raw records that it has yet to commit.' })
  lagRecords!: number;
}
