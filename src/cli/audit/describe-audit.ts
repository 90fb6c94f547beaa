import type { OffsetRange } from '../../store/audit/ledger.js';
import type { Audit } from './run-audit.js';

export function describeAudit({ ledger, verified, altered, interrupted }: Audit): string {
  const counts = {
    raw: ledger.raw,
    accepted: ledger.accepted,
    rejected: ledger.rejected,
    ignored: ledger.ignored,
    'in transit': ledger.inTransit,
    expired: ledger.expired,
    retired: ledger.retired,
  };
  return [
    `Ledger: ${ledger.outcome}`,
    ...(ledger.reason ? [ledger.reason] : []),
    ...ledger.offsets.map((range) => describeRange('checked', range)),
    ...Object.entries(counts).map(([name, count]) => row(name, count.toLocaleString('en-US'))),
    ...ledger.missing.map((range) => describeRange('missing', range)),
    ...ledger.doubled.map((range) => describeRange('doubled', range)),
    `Sample: ${verified.MATCHES} match, ${verified.DIFFERS} differ, ${verified.RAW_EXPIRED} expired, ` +
      `${verified.OTHER_VERSION} from another version of the transform`,
    ...(interrupted ? [`The sample is not complete. ${interrupted}`] : []),
    ...altered.flatMap(({ partition, offset, differences }) =>
      differences.map((difference) => row('altered', `partition ${partition}, offset ${offset}: ${difference}`)),
    ),
  ].join('\n');
}

function describeRange(name: string, { partition, firstOffset, lastOffset }: OffsetRange): string {
  return row(name, `partition ${partition}, offsets ${firstOffset} to ${lastOffset}`);
}

function row(name: string, text: string): string {
  return `  ${name.padEnd(12)}${text}`;
}
