import { Args, ArgsType, Extensions, Field, Int, Resolver, Root, Subscription } from 'type-graphql';
import { airspaceUpdates } from '../../src/live/streams/airspace-updates.js';
import { type PulledStream, pulledStream } from '../../src/live/streams/pulled-stream.js';
import type { AirspaceUpdate } from '../../src/live/streams/scene.js';
import { AirspaceArgs, toAirspaceView } from '../aircraft/airspace-args.js';
import { badArgument } from '../basics/bad-argument.js';
import { AirspaceUpdateType } from './airspace-update-type.js';
import type { Subscribing } from './subscribing.js';

/** Aircraft send about two positions a second, so this is as good as at once. */
const LEAST_INTERVAL_MS = 50;
const LONGEST_INTERVAL_MS = 3_600_000;

@ArgsType()
class AirspaceSubscriptionArgs extends AirspaceArgs {
  @Field(() => Int, {
    defaultValue: 1000,
    description: `Milliseconds between updates, from ${LEAST_INTERVAL_MS} to ${LONGEST_INTERVAL_MS}. None is sent while nothing changes.`,
  })
  intervalMs!: number;
}

function subscribe({
  args,
  context: { sky, meter },
}: Subscribing<AirspaceSubscriptionArgs>): PulledStream<AirspaceUpdate> {
  const view = toAirspaceView(args);
  const { intervalMs } = args;
  if (intervalMs < LEAST_INTERVAL_MS || intervalMs > LONGEST_INTERVAL_MS) {
    throw badArgument('intervalMs', `must be from ${LEAST_INTERVAL_MS} to ${LONGEST_INTERVAL_MS}, not ${intervalMs}`);
  }
  return pulledStream((signal) => airspaceUpdates(sky, { view, intervalMs, key: JSON.stringify(args), meter }, signal));
}

@Resolver()
export class AirspaceSubscription {
  @Extensions({ skipsAhead: true })
  @Subscription(() => AirspaceUpdateType, {
    description:
      'A snapshot, then changes, with the order and cap of `Query.airspace`. A slow reader skips to the newest state.',
    subscribe,
  })
  airspace(@Root() update: AirspaceUpdate, @Args(() => AirspaceSubscriptionArgs) _args: unknown): AirspaceUpdate {
    return update;
  }
}
