import { Args, ArgsType, Field, Resolver, Root, Subscription } from 'type-graphql';
import type { EventKind, SkyEvent } from '../../src/live/sky-event.js';
import { eventBatches } from '../../src/live/streams/event-batches.js';
import { type PulledStream, pulledStream } from '../../src/live/streams/pulled-stream.js';
import { AircraftFilterInput, toAircraftFilter } from '../aircraft/aircraft-filter-input.js';
import { badArgument } from '../basics/bad-argument.js';
import { EventKindEnum, EventType } from './event-type.js';
import type { Subscribing } from './subscribing.js';

@ArgsType()
class EventsArgs {
  @Field(() => [EventKindEnum], { nullable: true, description: 'Only these kinds. Without it, all.' })
  kinds?: EventKind[] | null;

  @Field(() => AircraftFilterInput, {
    nullable: true,
    description: 'Only events whose state matches or, for LEFT_AREA, did match.',
  })
  filter?: AircraftFilterInput | null;
}

function subscribe({ args, context: { sky } }: Subscribing<EventsArgs>): PulledStream<SkyEvent[]> {
  const choice = { kinds: args.kinds ? [...new Set(args.kinds)] : null, filter: toAircraftFilter(args.filter) };
  const isOfArea = (kind: EventKind): boolean => kind === 'ENTERED_AREA' || kind === 'LEFT_AREA';
  if (!choice.filter.area && choice.kinds?.length && choice.kinds.every(isOfArea)) {
    throw badArgument('filter.area', 'is needed for ENTERED_AREA and LEFT_AREA');
  }
  return pulledStream((signal) => eventBatches(sky, choice, signal));
}

@Resolver()
export class EventsSubscription {
  @Subscription(() => [EventType], {
    description:
      'What happens from now on, once each. With `filter.area`, the whole filter is what is entered and left.',
    subscribe,
  })
  events(@Root() events: SkyEvent[], @Args(() => EventsArgs) _args: unknown): SkyEvent[] {
    return events;
  }
}
