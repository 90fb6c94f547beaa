import { Field, Int, ObjectType } from 'type-graphql';
import type { Check } from '../../src/model/check.js';
import { CheckEnum } from '../basics/check-enum.js';
import { SafeInt } from '../basics/safe-int.js';

@ObjectType({ description: 'A header of a raw record.' })
export class Header {
  @Field(() => String, { description: 'Its name. A record can have the same one twice.' })
  key!: string;

  @Field(() => String, { nullable: true, description: 'Its value, as UTF-8 text.' })
  value!: string | null;
}

@ObjectType({ description: 'Where a record stands in the raw log.' })
export class LogPosition {
  @Field(() => String, { description: 'The Kafka topic, or its stand-in on the embedded store.' })
  topic!: string;

  @Field(() => Int, { description: 'The partition, from 0.' })
  partition!: number;

  @Field(() => SafeInt, { description: 'The offset in that partition.' })
  offset!: number;
}

@ObjectType({ description: 'What one quality check found.' })
export class CheckResult {
  @Field(() => CheckEnum, { description: 'The check.' })
  check!: Check;

  @Field(() => Boolean, { nullable: true, description: 'Null when the check did not apply.' })
  passed!: boolean | null;

  @Field(() => String, { nullable: true, description: 'Why it failed.' })
  detail!: string | null;
}
