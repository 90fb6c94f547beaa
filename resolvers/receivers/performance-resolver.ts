import { Arg, Args, Ctx, Field, FieldResolver, Int, ObjectType, Resolver, Root } from 'type-graphql';
import type { Period } from '../../src/model/period.js';
import { type Diagnosis, diagnose } from '../../src/model/receivers/diagnoses/diagnose.js';
import { checkFirst } from '../basics/connection.js';
import { PeriodType } from '../basics/period-type.js';
import { toPeriod } from '../basics/time-range.js';
import type { Context } from '../context.js';
import { DiagnosisType } from './diagnosis-type.js';
import { DuringArgs } from './during-args.js';
import { loadEvidence, loadOutages, loadOverlaps } from './loaders.js';
import { ReceiverType } from './receiver-type.js';
import { StatsType } from './stats-resolver.js';

const MAX_OVERLAPS = 1000;

@ObjectType('ReceiverOverlap', { description: 'Another receiver that hears some of the same aircraft.' })
class OverlapType {
  @Field(() => ReceiverType, { description: 'The other receiver.' })
  receiver!: ReceiverType;

  @Field(() => Int, { description: 'Aircraft that both heard in the range, not necessarily at the same moment.' })
  sharedAircraftCount!: number;
}

/** How a receiver did over a range. */
@Resolver(() => ReceiverType)
export class PerformanceResolver {
  @FieldResolver(() => StatsType, { nullable: true, description: 'Its totals.' })
  stats(@Root() { id }: ReceiverType, @Args(() => DuringArgs) { during }: DuringArgs): StatsType {
    return { id, period: toPeriod(during) };
  }

  @FieldResolver(() => [OverlapType], {
    nullable: true,
    description: 'Who shares the most aircraft with it, in that order.',
  })
  async overlaps(
    @Root() { id }: ReceiverType,
    @Ctx() context: Context,
    @Args(() => DuringArgs) { during }: DuringArgs,
    @Arg('first', () => Int, { defaultValue: 20, description: `How many, up to ${MAX_OVERLAPS}.` }) first: number,
  ): Promise<OverlapType[]> {
    checkFirst(first, MAX_OVERLAPS);
    const { others } = await loadOverlaps(context, id, toPeriod(during));
    return others
      .slice(0, first)
      .map(({ receiverId, sharedAircraftCount }) => ({ receiver: { id: receiverId }, sharedAircraftCount }));
  }

  @FieldResolver(() => [PeriodType], {
    nullable: true,
    description: 'Silences of over ten minutes between its first message and now, oldest first, cut to the range.',
  })
  outages(
    @Root() { id }: ReceiverType,
    @Ctx() context: Context,
    @Args(() => DuringArgs) { during }: DuringArgs,
  ): Promise<Period[]> {
    return loadOutages(context, id, toPeriod(during));
  }

  @FieldResolver(() => [DiagnosisType], {
    nullable: true,
    description: 'What is wrong with it, judged over the whole hours that cover the range. Empty if nothing is.',
  })
  async diagnoses(
    @Root() { id }: ReceiverType,
    @Ctx() context: Context,
    @Args(() => DuringArgs) { during }: DuringArgs,
  ): Promise<Diagnosis[]> {
    return diagnose(await loadEvidence(context, id, toPeriod(during)));
  }
}
