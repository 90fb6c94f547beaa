import { Arg, Args, Ctx, FieldResolver, ID, Query, Resolver, Root } from 'type-graphql';
import type { Period } from '../../src/model/period.js';
import { findDataRange } from '../../src/store/find-data-range.js';
import { countTraffic, countTrafficByReceiver, type TrafficBucket } from '../../src/store/traffic/count-traffic.js';
import { defineEnum } from '../basics/define-enum.js';
import { PeriodType } from '../basics/period-type.js';
import { toPeriod } from '../basics/time-range.js';
import type { Context } from '../context.js';
import { DuringArgs } from '../receivers/during-args.js';
import { ReceiverType } from '../receivers/receiver-type.js';
import { type Interval, INTERVAL_MS, IntervalEnum } from './interval.js';
import { TrafficBucketType } from './traffic-bucket-type.js';

const DimensionEnum = defineEnum('TrafficDimension', 'What traffic can be split by.', {
  RECEIVER: 'The receiver that sent each message.',
});

@Resolver(() => TrafficBucketType)
export class TrafficResolver {
  @Query(() => [TrafficBucketType], {
    nullable: true,
    description: 'Exact counts in UTC buckets, oldest first. Empty buckets appear unless `by` is given.',
  })
  traffic(
    @Ctx() { reader }: Context,
    @Args(() => DuringArgs) { during }: DuringArgs,
    @Arg('interval', () => IntervalEnum, { nullable: true, description: 'Without it, one bucket for the whole range.' })
    interval?: Interval | null,
    @Arg('by', () => DimensionEnum, { nullable: true, description: 'Splits each bucket.' })
    by?: 'RECEIVER' | null,
    @Arg('receiverIds', () => [ID], { nullable: true, description: 'Counts only what these receivers sent.' })
    receiverIds: string[] | null = null,
  ): Promise<TrafficBucket[]> {
    const question = { period: toPeriod(during), stepMs: interval ? INTERVAL_MS[interval] : null, receiverIds };
    return by ? countTrafficByReceiver(reader, question) : countTraffic(reader, question);
  }

  @Query(() => PeriodType, {
    nullable: true,
    description:
      'The span of stored data, up to a millisecond after its last message; null when there is none. A message counts at its processing time if that is earlier, and not at all if it is over an hour ahead of that or before the year 2000.',
  })
  dataRange(@Ctx() { reader }: Context): Promise<Period | null> {
    return findDataRange(reader);
  }

  @FieldResolver(() => ReceiverType, { nullable: true, description: 'Null unless the traffic is split by receiver.' })
  receiver(@Root() { receiverId }: TrafficBucket): ReceiverType | null {
    return receiverId === null ? null : { id: receiverId };
  }
}
