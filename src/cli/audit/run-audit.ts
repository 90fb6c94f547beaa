import type { Verification, VerificationOutcome } from '../../../ingest/audit/verify-messages.js';
import type { LedgerType } from '../../../resolvers/audit/ledger-types.js';
import { ContrailError } from '../../model/contrail-error.js';
import type { OffsetRange } from '../../store/audit/ledger.js';
import { type Ask, askPages } from './ask.js';
import { sampleOffsets } from './sample-offsets.js';

/** Only the arguments that are given are named, so that a server without `during` accepts the query. */
const buildLedgerQuery = (hasDuring: boolean): string => `
  query Ledger($recorded: TimeRange${hasDuring ? ', $during: TimeRange' : ''}) {
    ledger(recorded: $recorded${hasDuring ? ', during: $during' : ''}) {
      outcome reason raw accepted rejected ignored inTransit expired retired
      offsets { ...Range } missing { ...Range } doubled { ...Range }
    }
  }
  fragment Range on OffsetRange { partition firstOffset lastOffset }`;

const PAGE_MESSAGES = 1000;

const VERIFY = `
  query Verify($partition: Int!, $firstOffset: SafeInt!, $lastOffset: SafeInt!, $first: Int!, $after: String) {
    page: messagesAt(partition: $partition, firstOffset: $firstOffset, lastOffset: $lastOffset, first: $first, after: $after) {
      nodes { logPosition { partition offset } verify { outcome differences } }
      pageInfo { hasNextPage endCursor }
    }
  }`;

interface Verified {
  logPosition: { partition: number; offset: number };
  verify: Verification;
}

export interface Audit {
  ledger: Omit<LedgerType, 'checkedAtMs'>;
  verified: Record<VerificationOutcome, number>;
  altered: { partition: number; offset: number; differences: string[] }[];
  /** Why the sample was not verified to its end. */
  interrupted: string | null;
}

export async function runAudit(
  ask: Ask,
  { recorded, during }: { recorded?: object; during?: object },
  sampleSize: number,
): Promise<Audit> {
  const { ledger } = await ask<Pick<Audit, 'ledger'>>(buildLedgerQuery(during !== undefined), { recorded, during });
  const verified = { MATCHES: 0, DIFFERS: 0, RAW_EXPIRED: 0, OTHER_VERSION: 0 };
  const audit: Audit = { ledger, verified, altered: [], interrupted: null };
  try {
    for (const run of sampleOffsets(ledger.offsets, sampleSize, Math.random)) await verifyRun(ask, run, audit);
  } catch (error) {
    // A store that is not whole refuses these queries. What was found until then still stands.
    if (!(error instanceof ContrailError && error.retryable)) throw error;
    audit.interrupted = error.message;
  }
  return audit;
}

async function verifyRun(ask: Ask, run: OffsetRange, { verified, altered }: Audit): Promise<void> {
  for await (const messages of askPages<Verified>(ask, VERIFY, { ...run, first: PAGE_MESSAGES })) {
    for (const { logPosition, verify } of messages) {
      verified[verify.outcome]++;
      if (verify.outcome === 'DIFFERS') altered.push({ ...logPosition, differences: verify.differences });
    }
  }
}
