import { Arg, Args, Ctx, FieldResolver, ID, Int, ObjectType, Query, Resolver, Root } from 'type-graphql';
import type { Period } from '../../src/model/period.js';
import { findCoverage } from '../../src/store/coverage/find-coverage.js';
import { countFlights } from '../../src/store/flights/count-flights.js';
import { receiversSearch } from '../../src/store/flights/receivers-search.js';
import { countMessages } from '../../src/store/receivers/count-messages.js';
import { SafeInt } from '../basics/safe-int.js';
import { TimeRange, toPeriod } from '../basics/time-range.js';
import type { Context } from '../context.js';
import { CoverageType } from '../coverage/coverage-type.js';
import { FlightConnection, FlightPageArgs, searchPage } from '../flights/flight-connection.js';

@ObjectType({ description: "What rests on some receivers' data, and would be in doubt if they were lying." })
class Impact {
  receiverIds!: string[];
  period!: Period;
}

const SOLE_SOURCE = { defaultValue: false, description: 'Only the flights that no other receiver heard.' };

@Resolver(() => Impact)
export class ImpactResolver {
  @Query(() => Impact, { nullable: true, description: "What rests on these receivers' data." })
  impact(
    @Arg('receiverIds', () => [ID], { description: 'The receivers in doubt.' }) receiverIds: string[],
    @Arg('during', () => TimeRange, { description: 'When they were.' }) during: TimeRange,
  ): Impact {
    return { receiverIds, period: toPeriod(during) };
  }

  @FieldResolver(() => SafeInt, { description: 'The messages that they sent, of every status.' })
  messageCount(@Root() impact: Impact, @Ctx() { reader }: Context): Promise<number> {
    return countMessages(reader, impact);
  }

  @FieldResolver(() => Int, { nullable: true, description: 'How many flights they contributed to.' })
  async flightCount(
    @Root() { receiverIds, period }: Impact,
    @Ctx() { reader }: Context,
    @Arg('soleSource', () => Boolean, SOLE_SOURCE) soleSource: boolean,
  ): Promise<number> {
    return countFlights(reader, receiversSearch(reader, { receiverIds, during: period, soleSource }));
  }

  @FieldResolver(() => FlightConnection, { nullable: true, description: 'Those flights, newest first.' })
  flights(
    @Root() { receiverIds, period }: Impact,
    @Ctx() { reader }: Context,
    @Arg('soleSource', () => Boolean, SOLE_SOURCE) soleSource: boolean,
    @Args(() => FlightPageArgs) page: FlightPageArgs,
  ): ReturnType<typeof searchPage> {
    return searchPage(reader, receiversSearch(reader, { receiverIds, during: period, soleSource }), page);
  }

  @FieldResolver(() => CoverageType, { nullable: true, description: 'The cells that no other receiver covered.' })
  lostCoverage(@Root() { receiverIds, period }: Impact, @Ctx() { reader }: Context): ReturnType<typeof findCoverage> {
    return findCoverage(reader, { period, onlyHeardBy: receiverIds });
  }
}
