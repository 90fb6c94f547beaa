import type { SubscribeResolverData } from 'type-graphql';
import type { StreamContext } from '../context.js';

/** What type-graphql gives a `subscribe` function. It declares the arguments by those of the method beside it. */
export type Subscribing<Arguments> = SubscribeResolverData<unknown, Arguments, StreamContext>;
