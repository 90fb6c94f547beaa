import { ImpactResolver } from './impact-resolver.js';
import { LedgerResolver } from './ledger-resolver.js';
import { ProvenanceResolver } from './provenance-resolver.js';
import { VerificationResolver } from './verification-resolver.js';

export const auditResolvers = [ProvenanceResolver, VerificationResolver, LedgerResolver, ImpactResolver];
