import { Field, InputType } from 'type-graphql';
import type { Period } from '../../src/model/period.js';
import { badArgument } from './bad-argument.js';
import { DateTime } from './date-time.js';

@InputType({ description: 'From `from`, up to but not including `to`.' })
export class TimeRange {
  @Field(() => DateTime, { description: 'The first instant.' })
  from!: number;

  @Field(() => DateTime, { description: 'The instant after the last. Not before `from`.' })
  to!: number;
}

export function toPeriod(range: TimeRange, name = 'during'): Period {
  if (range.to < range.from) throw badArgument(name, 'is reversed: `to` is before `from`');
  return { fromMs: range.from, toMs: range.to };
}
