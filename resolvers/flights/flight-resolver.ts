import type { GraphQLResolveInfo } from 'graphql';
import { Args, Ctx, FieldResolver, ID, Info, Resolver, Root } from 'type-graphql';
import type { Flight } from '../../src/model/flights/flight.js';
import { isInProgress } from '../../src/model/flights/is-in-progress.js';
import { MINUTE_MS } from '../../src/model/period.js';
import type { Position } from '../../src/model/report.js';
import type { Track } from '../../src/model/track.js';
import type { Window } from '../../src/store/positions/windows.js';
import { type Aircraft, AircraftType } from '../aircraft/aircraft-type.js';
import { detailOf } from '../aircraft/detail-of.js';
import { loadLastPosition } from '../aircraft/load-last-position.js';
import { loadTrack } from '../aircraft/load-track.js';
import { PositionType } from '../aircraft/position-type.js';
import { toTrackOptions, TrackArgs } from '../aircraft/track-args.js';
import { TrackType } from '../aircraft/track-type.js';
import type { Context } from '../context.js';
import { ReceiverType } from '../receivers/receiver-type.js';
import { FLIGHT_ID } from './flight-id.js';
import { FlightType } from './flight-type.js';
import { loadHearers } from './loaders.js';

/** The last position that a receiver sent may be outvoted, or a copy of one that is this much older. */
const LAST_POSITION_SLACK_MS = MINUTE_MS;

@Resolver(() => FlightType)
export class FlightResolver {
  @FieldResolver(() => ID, { description: 'Stays the same while the flight goes on.' })
  id(@Root() { address, fromMs }: Flight): string {
    return FLIGHT_ID.encode(address, fromMs);
  }

  @FieldResolver(() => AircraftType, { description: 'The aircraft that flew it.' })
  aircraft(@Root() { address }: Flight): Aircraft {
    return { address };
  }

  @FieldResolver(() => Boolean, { description: 'Whether it has yet to land, and was heard in the last 15 minutes.' })
  inProgress(@Root() flight: Flight, @Ctx() { clock }: Context): boolean {
    return isInProgress(flight, clock());
  }

  @FieldResolver(() => PositionType, { nullable: true, description: 'The end of its track; null if it has none.' })
  lastPosition(
    @Root() flight: Flight,
    @Ctx() context: Context,
    @Info() info: GraphQLResolveInfo,
  ): Promise<Position | null> | null {
    if (flight.lastPositionFromMs === null) return null;
    const fromMs = Math.max(flight.fromMs, flight.lastPositionFromMs - LAST_POSITION_SLACK_MS);
    const period = { fromMs, toMs: flight.toMs };
    return loadLastPosition(context, { address: flight.address, period, detail: detailOf(info) });
  }

  @FieldResolver(() => TrackType, { nullable: true, description: 'All of its positions so far.' })
  track(
    @Root() flight: Flight,
    @Args(() => TrackArgs) args: TrackArgs,
    @Ctx() context: Context,
    @Info() info: GraphQLResolveInfo,
  ): Promise<Track> {
    return loadTrack(context, { ...windowOf(flight), ...toTrackOptions(args), detail: detailOf(info) });
  }

  @FieldResolver(() => [ReceiverType], { nullable: true, description: 'The receivers that heard any of it, by id.' })
  async receivers(@Root() flight: Flight, @Ctx() context: Context): Promise<ReceiverType[]> {
    return (await loadHearers(context, windowOf(flight))).map((id) => ({ id }));
  }
}

function windowOf({ address, fromMs, toMs }: Flight): Window {
  return { address, period: { fromMs, toMs } };
}
