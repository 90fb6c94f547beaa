import type { GraphQLResolveInfo } from 'graphql';
import { Args, ArgsType, Field, ID, ObjectType, Resolver, Root, Subscription } from 'type-graphql';
import { type PulledStream, pulledStream } from '../../src/live/streams/pulled-stream.js';
import { readUnstored } from '../../src/live/streams/read-unstored.js';
import { type TrackUpdate, trackUpdates } from '../../src/live/streams/track-updates.js';
import { SAME_BROADCAST_MS } from '../../src/model/fusion/fix.js';
import type { Position } from '../../src/model/report.js';
import { detailOf } from '../aircraft/detail-of.js';
import { PositionType } from '../aircraft/position-type.js';
import { CLOCK_SKEW_DESCRIPTION, toPastInstant } from '../aircraft/to-past-instant.js';
import { toTrackOptions } from '../aircraft/track-args.js';
import { DateTime } from '../basics/date-time.js';
import { toAddress } from '../basics/to-address.js';
import type { StreamContext } from '../context.js';
import type { Subscribing } from './subscribing.js';

/** A long history goes in several frames, so that a client can draw while it loads. */
const POSITIONS_PER_UPDATE = 5000;

@ObjectType('TrackUpdate', { description: 'The next stretch of a track.' })
class TrackUpdateType implements TrackUpdate {
  @Field(() => [PositionType], {
    description: 'In time order, after all that came before. Late data can still change a live one in the store.',
  })
  positions!: readonly Position[];
}

@ArgsType()
class TrackSubscriptionArgs {
  @Field(() => ID, { description: 'Six hex digits in either case, after `~` for a non-ICAO address.' })
  address!: string;

  @Field(() => DateTime, {
    nullable: true,
    description: `Where the track starts. Without it, now. ${CLOCK_SKEW_DESCRIPTION}`,
  })
  since?: number | null;
}

function subscribe({ args, context, info }: Subscribing<TrackSubscriptionArgs>): PulledStream<TrackUpdate> {
  const address = toAddress(args.address);
  const sinceMs = args.since == null ? null : toPastInstant(args.since, context.clock(), 'since');
  return pulledStream((signal) => {
    const history =
      sinceMs == null ? null : { sinceMs, read: () => readSince(address, sinceMs, context, info, signal) };
    return trackUpdates(context.sky, { address, history }, signal);
  });
}

/** The store lags the log, so what it may lack is read from the log and fused with the rest. */
async function* readSince(
  address: string,
  fromMs: number,
  context: StreamContext,
  info: GraphQLResolveInfo,
  signal: AbortSignal,
): AsyncIterable<readonly Position[]> {
  const unstored = await readUnstored(context.log, context.reader, address, signal);
  // The live side takes a stamp that is this far ahead as it is.
  const toMs = Math.max(fromMs, context.clock() + SAME_BROADCAST_MS + 1);
  const request = { address, period: { fromMs, toMs }, detail: detailOf(info), unstored };
  yield* context.readTrack({ ...request, ...toTrackOptions({}) }, POSITIONS_PER_UPDATE);
}

@Resolver()
export class TrackSubscription {
  @Subscription(() => TrackUpdateType, {
    description:
      'Stored positions from `since`, then live ones, in time order, with no hole and no repeat between them.',
    subscribe,
  })
  track(@Root() update: TrackUpdate, @Args(() => TrackSubscriptionArgs) _args: unknown): TrackUpdate {
    return update;
  }
}
