import type { Evidence } from './evidence.js';

/** Healthy feeds lose well under one line in a hundred, at reconnects. */
const MAX_REJECTED_SHARE = 0.05;
/** A quiet receiver's few cut lines are no pattern. */
const MIN_REJECTED = 10;

export function manyRejects({ intake }: Evidence): string | null {
  const { messageCount, rejectedCount, failedChecks } = intake;
  if (rejectedCount < MIN_REJECTED || rejectedCount <= MAX_REJECTED_SHARE * messageCount) return null;
  const cause = failedChecks.length > 0 ? `; the check that fails most is ${failedChecks[0].check}` : '';
  return (
    `${rejectedCount} of its ${messageCount} lines (${Math.round((100 * rejectedCount) / messageCount)}%) were ` +
    `rejected${cause}. See that it sends whole SBS lines from port 30003; "messages" with the status REJECTED shows each reason.`
  );
}
