import type { GraphQLResolveInfo } from 'graphql';
import { Args, ArgsType, Ctx, Field, FieldResolver, Info, Query, Resolver, Root } from 'type-graphql';
import { type Airspace, airspaceOf } from '../../src/model/airspace.js';
import { readStates } from '../../src/store/positions/read-states.js';
import { DateTime } from '../basics/date-time.js';
import type { Context } from '../context.js';
import { AirspaceArgs, toAirspaceView } from './airspace-args.js';
import { AirspaceType } from './airspace-type.js';
import { detailOf } from './detail-of.js';
import { CLOCK_SKEW_DESCRIPTION, toPastInstant } from './to-past-instant.js';

@ArgsType()
class AirspaceAtArgs extends AirspaceArgs {
  @Field(() => DateTime, {
    nullable: true,
    description: `A past instant. Without it the result is now, from memory. ${CLOCK_SKEW_DESCRIPTION}`,
  })
  at?: number | null;
}

@Resolver(() => AirspaceType)
export class AirspaceResolver {
  @Query(() => AirspaceType, {
    nullable: true,
    description:
      'Aircraft heard in the 60 s up to `at`, or now. Those with no position are included unless an area or `nearestTo` is given.',
  })
  airspace(
    @Args(() => AirspaceAtArgs) args: AirspaceAtArgs,
    @Ctx() context: Context,
    @Info() info: GraphQLResolveInfo,
  ): Airspace | Promise<Airspace> {
    const view = toAirspaceView(args);
    if (args.at == null) return context.sky.airspace(view);
    const at = toPastInstant(args.at, context.clock(), 'at');
    return readStates(context.reader, at, view.filter, detailOf(info)).then((states) => airspaceOf(states, view, at));
  }

  @FieldResolver(() => Boolean, { description: 'Whether more aircraft match than `first` let through.' })
  truncated(@Root() airspace: Airspace): boolean {
    return airspace.totalCount > airspace.states.length;
  }
}
