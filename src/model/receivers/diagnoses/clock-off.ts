import { median } from '../../median.js';
import { SECOND_MS } from '../../period.js';
import type { Evidence } from './evidence.js';

/** Fusion takes stamps this far apart for the same broadcast. Beyond it, a receiver's positions get outvoted. */
const TOLERANCE_MS = 2 * SECOND_MS;
/** Lines also wait in buffers and on slow links, so a clock must be further behind than ahead for the log to tell. */
const LONGEST_TRANSIT_MS = 10 * SECOND_MS;
/** A backlog's delay shrinks as it drains. That of a slow clock is the same in this many buckets running. */
const STEADY_BUCKETS = 3;

const ADVICE = 'Turn on time synchronisation (NTP) on its computer; for an import, check --timezone.';

export function clockOff(evidence: Evidence): string | null {
  return againstTheLog(evidence) ?? againstPeers(evidence);
}

function againstTheLog({ leastDelaysMs }: Evidence): string | null {
  const leastMs = leastDelaysMs.reduce((a, b) => Math.min(a, b), Infinity);
  const delayMs = leastMs < -TOLERANCE_MS ? leastMs : leastDelaysMs.findLast(startsSteadyDelay);
  return delayMs === undefined ? null : `Its clock is ${describe(-delayMs)} the server's. ${ADVICE}`;
}

function startsSteadyDelay(delayMs: number, index: number, delaysMs: readonly number[]): boolean {
  const run = delaysMs.slice(index, index + STEADY_BUCKETS);
  const isSteady = run.length === STEADY_BUCKETS && Math.max(...run) - Math.min(...run) <= TOLERANCE_MS;
  return isSteady && delayMs > LONGEST_TRANSIT_MS;
}

/** Of two receivers that disagree, the one with the worse standing among all is wrong. */
function againstPeers({ id, clockOffsets, leastDelaysMs }: Evidence): string | null {
  const standing = (receiverId: string): number =>
    [...(clockOffsets.get(receiverId)?.values() ?? [])].reduce((sum, offsetMs) => sum + (agree(offsetMs) ? 1 : -1), 0);
  const opponents = [...(clockOffsets.get(id) ?? [])].filter(([, offsetMs]) => !agree(offsetMs));
  const compare = (peers: typeof opponents): string => {
    const names = peers.map(([peerId]) => `"${peerId}"`).sort();
    const offset = describe(median(peers.map(([, offsetMs]) => offsetMs)));
    return `It stamps the same broadcasts ${offset} ${names.join(', ')}.`;
  };

  const betters = opponents.filter(([peerId]) => standing(peerId) > standing(id));
  if (betters.length > 0) return `${compare(betters)} ${ADVICE}`;
  const equals = opponents.filter(([peerId]) => standing(peerId) === standing(id));
  if (equals.length === 0 || leastDelaysMs.some(agree)) return null;
  return `${compare(equals)} No other receiver shows which clock is right, so check each. ${ADVICE}`;
}

function agree(offsetMs: number): boolean {
  return Math.abs(offsetMs) <= TOLERANCE_MS;
}

function describe(aheadMs: number): string {
  return `${(Math.abs(aheadMs) / SECOND_MS).toFixed(1)} s ${aheadMs > 0 ? 'ahead of' : 'behind'}`;
}
