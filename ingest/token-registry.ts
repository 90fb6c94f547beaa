import { randomUUID } from 'node:crypto';
import type { Control, ControlReader } from '../src/log/log.js';
import type { Role } from '../src/model/role.js';
import { recordAction } from './operator-actions.js';

const TOKEN_PREFIX = 'token/issued/';
const REVOCATION_PREFIX = 'token/revoked/';

/** The claims of an issued token. They hold no secret: the signature needs the operator token. */
export interface TokenRecord {
  id: string;
  role: Role;
  name: string;
  receiverId: string | null;
  issuedAtMs: number;
  expiresAtMs: number | null;
}

export type TokenRequest = Omit<TokenRecord, 'id' | 'issuedAtMs'>;

export interface TokenStatus extends TokenRecord {
  revokedAtMs: number | null;
}

/** Selects the tokens whose `claim` equals `value`. */
export interface TokenSelector {
  claim: 'name' | 'receiverId';
  value: string;
}

/** Invalidates every selected token that was issued at or before `timeMs`, whether or not it has a record. */
export interface Revocation extends TokenSelector {
  timeMs: number;
}

/**
 * Records a token that is about to be signed. Its `issuedAtMs` is later than each revocation that selects it, even if
 * that revocation was timestamped in the same millisecond or by a clock that is ahead.
 */
export async function registerToken(
  control: Control,
  request: TokenRequest,
  actor: string,
  nowMs: number,
): Promise<TokenRecord> {
  const issuedAtMs = (await listRevocations(control))
    .filter((revocation) => isSelected(request, revocation))
    .reduce((latestMs, { timeMs }) => Math.max(latestMs, timeMs + 1), nowMs);
  const token = { ...request, id: randomUUID(), issuedAtMs };
  await storeToken(control, token, actor);
  return token;
}

/** Idempotent for each `token.id`. */
export async function storeToken(control: Control, token: TokenRecord, actor: string): Promise<void> {
  const { id, role, name, receiverId, issuedAtMs, expiresAtMs } = token;
  if (await control.get(TOKEN_PREFIX + id)) return;
  const receiver = receiverId === null ? '' : ` for receiver ${JSON.stringify(receiverId)}`;
  const expiry = expiresAtMs === null ? 'does not expire' : `expires at ${new Date(expiresAtMs).toISOString()}`;
  const action = `Issued ${role.toLowerCase()} token ${JSON.stringify(name)}${receiver}, which ${expiry}`;
  await recordAction(control, { kind: 'TOKEN_ISSUE', timeMs: issuedAtMs, actor, action });
  await control.set(TOKEN_PREFIX + id, token);
}

/**
 * Returns the revocation, and the number of recorded tokens that were valid until it. Its `timeMs` is not before the
 * issue of any selected record, so clock skew between processes cannot leave one valid.
 */
export async function revokeTokens(
  control: Control,
  selector: TokenSelector,
  actor: string,
  nowMs: number,
): Promise<Revocation & { recordedTokenCount: number }> {
  const selected = (await listTokens(control)).filter((token) => isSelected(token, selector));
  const timeMs = selected.reduce((latestMs, { issuedAtMs }) => Math.max(latestMs, issuedAtMs), nowMs);
  const revocation = { ...selector, timeMs };
  // A key for each revocation, so that a concurrent one with an earlier `timeMs` cannot overwrite it.
  await control.set(REVOCATION_PREFIX + randomUUID(), revocation);

  const subject = `${selector.claim === 'name' ? 'named' : 'of receiver'} ${JSON.stringify(selector.value)}`;
  await recordAction(control, { kind: 'TOKEN_REVOCATION', timeMs, actor, action: `Revoked the tokens ${subject}` });
  const valid = selected.filter((token) => token.revokedAtMs === null && (token.expiresAtMs ?? Infinity) > nowMs);
  return { ...revocation, recordedTokenCount: valid.length };
}

/** Every recorded token, including the expired and the revoked, in the order of their ids. */
export async function listTokens(control: ControlReader): Promise<TokenStatus[]> {
  const [entries, revocations] = await Promise.all([control.list<TokenRecord>(TOKEN_PREFIX), listRevocations(control)]);
  const index = new RevocationIndex(revocations);
  return entries.map(([, token]) => ({ ...token, revokedAtMs: index.findRevocationTimeMs(token) }));
}

export async function listRevocations(control: ControlReader): Promise<Revocation[]> {
  return [...(await readRevocationsByKey(control)).values()];
}

export async function readRevocationsByKey(control: ControlReader): Promise<Map<string, Revocation>> {
  return new Map(await control.list<Revocation>(REVOCATION_PREFIX));
}

function isSelected(token: TokenRequest, { claim, value }: TokenSelector): boolean {
  return token[claim] === value;
}

/** The claims that decide whether a token is revoked. */
export type RevocableClaims = Pick<TokenRecord, 'name' | 'receiverId' | 'issuedAtMs'>;

/** Revocation times by name and by receiver id, in ascending order. */
export class RevocationIndex {
  private readonly timesMs = { name: new Map<string, number[]>(), receiverId: new Map<string | null, number[]>() };

  constructor(revocations: readonly Revocation[]) {
    for (const { claim, value, timeMs } of revocations.toSorted((a, b) => a.timeMs - b.timeMs)) {
      const timesMs = this.timesMs[claim].get(value);
      if (timesMs) timesMs.push(timeMs);
      else this.timesMs[claim].set(value, [timeMs]);
    }
  }

  /** The time of the first revocation that invalidates the token, or null if none does. */
  findRevocationTimeMs({ name, receiverId, issuedAtMs }: RevocableClaims): number | null {
    const firstMs = Math.min(
      this.timesMs.name.get(name)?.find((timeMs) => timeMs >= issuedAtMs) ?? Infinity,
      this.timesMs.receiverId.get(receiverId)?.find((timeMs) => timeMs >= issuedAtMs) ?? Infinity,
    );
    return firstMs === Infinity ? null : firstMs;
  }
}
