import { Field, Int, ObjectType } from 'type-graphql';
import type { TrafficBucket } from '../../src/store/traffic/count-traffic.js';
import { DateTime } from '../basics/date-time.js';
import { SafeInt } from '../basics/safe-int.js';

@ObjectType('TrafficBucket', { description: 'What was heard in one bucket of time, within the range asked for.' })
export class TrafficBucketType implements TrafficBucket {
  receiverId!: string | null;

  @Field(() => DateTime, { name: 'time', description: 'The start of the bucket; without an interval, of the range.' })
  timeMs!: number;

  @Field(() => SafeInt, { description: 'Accepted messages. A broadcast counts once for each receiver that heard it.' })
  messageCount!: number;

  @Field(() => Int, { description: 'The distinct addresses in them.' })
  aircraftCount!: number;

  @Field(() => SafeInt, { description: 'Those of the messages that hold a position.' })
  positionCount!: number;
}
