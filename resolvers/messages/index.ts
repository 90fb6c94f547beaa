import { MessagePositionResolver } from './message-position-resolver.js';
import { MessageQueries } from './message-queries.js';
import { MessageResolver } from './message-resolver.js';

export const messageResolvers = [MessageQueries, MessageResolver, MessagePositionResolver];
