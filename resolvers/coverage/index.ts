import { CoverageResolver } from './coverage-resolver.js';

export const coverageResolvers = [CoverageResolver];
