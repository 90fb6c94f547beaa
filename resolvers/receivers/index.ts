import { PerformanceResolver } from './performance-resolver.js';
import { RangeResolver } from './range-resolver.js';
import { ReceiverResolver } from './receiver-resolver.js';
import { StatsResolver } from './stats-resolver.js';

export const receiverResolvers = [ReceiverResolver, PerformanceResolver, RangeResolver, StatsResolver];
