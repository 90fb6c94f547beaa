import { ReceiverTrafficResolver } from './receiver-traffic-resolver.js';
import { TrafficResolver } from './traffic-resolver.js';

export const trafficResolvers = [TrafficResolver, ReceiverTrafficResolver];
