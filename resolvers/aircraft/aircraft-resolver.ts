import type { GraphQLResolveInfo } from 'graphql';
import { Arg, Args, Ctx, FieldResolver, ID, Info, Query, Resolver, Root } from 'type-graphql';
import type { AircraftState } from '../../src/model/report.js';
import type { Track } from '../../src/model/track.js';
import { findHeard } from '../../src/store/positions/find-heard.js';
import { DateTime } from '../basics/date-time.js';
import { TimeRange, toPeriod } from '../basics/time-range.js';
import { toAddress } from '../basics/to-address.js';
import type { Context } from '../context.js';
import { defineLoader } from '../define-loader.js';
import { AircraftStateType } from './aircraft-state-type.js';
import { type Aircraft, AircraftType } from './aircraft-type.js';
import { detailOf } from './detail-of.js';
import { loadState } from './load-state.js';
import { loadTrack } from './load-track.js';
import { CLOCK_SKEW_DESCRIPTION, toPastInstant } from './to-past-instant.js';
import { toTrackOptions, TrackArgs } from './track-args.js';
import { TrackType } from './track-type.js';

const loadAircraft = defineLoader<string, Aircraft | null>(async ({ reader }, addresses) => {
  const heard = await findHeard(reader, addresses);
  return addresses.map((address) => (heard.has(address) ? { address } : null));
});

@Resolver(() => AircraftType)
export class AircraftResolver {
  @Query(() => AircraftType, { nullable: true, description: 'One aircraft; null if it was never heard.' })
  async aircraft(
    @Arg('address', () => ID, { description: 'Six hex digits in either case, after `~` for a non-ICAO address.' })
    text: string,
    @Ctx() context: Context,
  ): Promise<Aircraft | null> {
    const address = toAddress(text);
    return context.sky.isFilled && (await context.sky.state(address)) ? { address } : loadAircraft(context, address);
  }

  @FieldResolver(() => ID, { description: 'The address.' })
  id(@Root() aircraft: Aircraft): string {
    return aircraft.address;
  }

  @FieldResolver(() => AircraftStateType, {
    nullable: true,
    description: 'What was known of it at an instant, or is now; null if it was not heard in the 60 s up to then.',
  })
  state(
    @Root() { address }: Aircraft,
    @Arg('at', () => DateTime, {
      nullable: true,
      description: `A past instant. Without it the result is now, from memory. ${CLOCK_SKEW_DESCRIPTION}`,
    })
    atMs: number | null | undefined,
    @Ctx() context: Context,
    @Info() info: GraphQLResolveInfo,
  ): AircraftState | null | Promise<AircraftState | null> {
    if (atMs == null) return context.sky.state(address);
    return loadState(context, { address, atMs: toPastInstant(atMs, context.clock(), 'at'), detail: detailOf(info) });
  }

  @FieldResolver(() => TrackType, { nullable: true, description: 'Its way through a period.' })
  track(
    @Root() { address }: Aircraft,
    @Args(() => TrackArgs) args: TrackArgs,
    @Arg('during', () => TimeRange, { description: "On the positions' `time`." }) during: TimeRange,
    @Ctx() context: Context,
    @Info() info: GraphQLResolveInfo,
  ): Promise<Track> {
    return loadTrack(context, { address, period: toPeriod(during), detail: detailOf(info), ...toTrackOptions(args) });
  }
}
