import { CallerResolver } from './caller-resolver.js';

export const callerResolvers = [CallerResolver];
