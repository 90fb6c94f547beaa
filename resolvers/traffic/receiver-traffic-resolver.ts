import { Arg, Args, Ctx, FieldResolver, Resolver, Root } from 'type-graphql';
import type { TrafficBucket } from '../../src/store/traffic/count-traffic.js';
import { toPeriod } from '../basics/time-range.js';
import type { Context } from '../context.js';
import { DuringArgs } from '../receivers/during-args.js';
import { loadTraffic } from '../receivers/loaders.js';
import { ReceiverType } from '../receivers/receiver-type.js';
import { type Interval, INTERVAL_MS, IntervalEnum } from './interval.js';
import { TrafficBucketType } from './traffic-bucket-type.js';

@Resolver(() => ReceiverType)
export class ReceiverTrafficResolver {
  @FieldResolver(() => [TrafficBucketType], {
    nullable: true,
    description: 'Exact counts of what it heard, in UTC buckets, oldest first and with the empty ones.',
  })
  traffic(
    @Root() { id }: ReceiverType,
    @Ctx() context: Context,
    @Args(() => DuringArgs) { during }: DuringArgs,
    @Arg('interval', () => IntervalEnum, { description: 'The length of a bucket.' }) interval: Interval,
  ): Promise<TrafficBucket[]> {
    return loadTraffic(context, id, { period: toPeriod(during), stepMs: INTERVAL_MS[interval] });
  }
}
