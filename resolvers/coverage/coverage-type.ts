import { Field, Int, ObjectType } from 'type-graphql';
import type { Period } from '../../src/model/period.js';
import { PeriodType } from '../basics/period-type.js';
import { SafeInt } from '../basics/safe-int.js';

@ObjectType('CoverageCell', {
  description: 'An H3 cell in which confirmed positions were heard.',
  simpleResolvers: true,
})
class CoverageCellType {
  @Field(() => String, { description: 'Its H3 index.' })
  h3!: string;

  @Field(() => Int, { description: 'Receivers that heard a position in it.' })
  receiverCount!: number;

  @Field(() => SafeInt, { description: 'Confirmed positions, counted once for each receiver that heard them.' })
  positionCount!: number;

  @Field(() => Int, { nullable: true, description: 'The lowest barometric altitude among them, in feet.' })
  minAltitudeFt!: number | null;
}

@ObjectType('Coverage', { description: 'Where aircraft were heard.' })
export class CoverageType {
  @Field(() => PeriodType, { description: 'The range asked for, widened to whole hours.' })
  period!: Period;

  @Field(() => [CoverageCellType], { description: 'Sorted by H3 index.' })
  cells!: CoverageCellType[];
}
