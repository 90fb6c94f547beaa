import { Ctx, Field, FieldResolver, Float, Int, ObjectType, Resolver, Root } from 'type-graphql';
import type { Check } from '../../src/model/check.js';
import type { Period } from '../../src/model/period.js';
import { CheckEnum } from '../basics/check-enum.js';
import { SafeInt } from '../basics/safe-int.js';
import type { Context } from '../context.js';
import { loadIntake, loadMaxRange, loadOverlaps, loadTraffic } from './loaders.js';

@ObjectType('CheckCount', { description: 'How often a check failed.' })
class CheckCountType {
  @Field(() => CheckEnum, { description: 'The check.' })
  check!: Check;

  @Field(() => SafeInt, { description: 'Messages that failed it.' })
  count!: number;
}

/** The root is the question, so that only the figures that are selected get counted. */
@ObjectType('ReceiverStats', { description: 'What a receiver sent and heard in a range, exactly.' })
export class StatsType {
  id!: string;
  period!: Period;
}

@Resolver(() => StatsType)
export class StatsResolver {
  @FieldResolver(() => SafeInt, { description: 'Messages of every status.' })
  async messageCount(@Root() { id, period }: StatsType, @Ctx() context: Context): Promise<number> {
    return (await loadIntake(context, id, period)).messageCount;
  }

  @FieldResolver(() => SafeInt, { description: 'Messages that could not be used at all.' })
  async rejectedCount(@Root() { id, period }: StatsType, @Ctx() context: Context): Promise<number> {
    return (await loadIntake(context, id, period)).rejectedCount;
  }

  @FieldResolver(() => [CheckCountType], {
    description: 'The checks that any message failed, the most frequent first.',
  })
  async failedChecks(@Root() { id, period }: StatsType, @Ctx() context: Context): Promise<CheckCountType[]> {
    return (await loadIntake(context, id, period)).failedChecks;
  }

  @FieldResolver(() => SafeInt, { description: 'Accepted messages that hold a position.' })
  async positionCount(@Root() { id, period }: StatsType, @Ctx() context: Context): Promise<number> {
    return (await loadTraffic(context, id, { period, stepMs: null }))[0].positionCount;
  }

  @FieldResolver(() => Int, { description: 'Distinct addresses in accepted messages.' })
  async aircraftCount(@Root() { id, period }: StatsType, @Ctx() context: Context): Promise<number> {
    return (await loadTraffic(context, id, { period, stepMs: null }))[0].aircraftCount;
  }

  @FieldResolver(() => Int, { description: 'Aircraft that no other receiver heard in the range.' })
  async uniqueAircraftCount(@Root() { id, period }: StatsType, @Ctx() context: Context): Promise<number> {
    return (await loadOverlaps(context, id, period)).uniqueAircraftCount;
  }

  @FieldResolver(() => Float, {
    nullable: true,
    description: 'Kilometres to its farthest confirmed position; null without one, or without a location.',
  })
  maxRangeKm(@Root() { id, period }: StatsType, @Ctx() context: Context): Promise<number | null> {
    return loadMaxRange(context, id, period);
  }
}
