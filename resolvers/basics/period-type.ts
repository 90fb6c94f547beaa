import { Field, ObjectType } from 'type-graphql';
import type { Period } from '../../src/model/period.js';
import { DateTime } from './date-time.js';

@ObjectType('Period', { description: 'A stretch of time.' })
export class PeriodType implements Period {
  @Field(() => DateTime, { name: 'from', description: 'Its start.' })
  fromMs!: number;

  @Field(() => DateTime, { name: 'to', description: 'Its end.' })
  toMs!: number;
}
