import { LineageResolver } from './lineage-resolver.js';

export const lineageResolvers = [LineageResolver];
