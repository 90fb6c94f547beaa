import { AirspaceSubscription } from './airspace-subscription.js';
import { EventResolver } from './event-type.js';
import { EventsSubscription } from './events-subscription.js';
import { MessagesSubscription } from './messages-subscription.js';
import { TrackSubscription } from './track-subscription.js';

export const liveResolvers = [
  AirspaceSubscription,
  TrackSubscription,
  EventsSubscription,
  EventResolver,
  MessagesSubscription,
];
