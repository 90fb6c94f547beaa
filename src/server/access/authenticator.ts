import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { decodeProtectedHeader, errors, type JWTPayload } from 'jose';
import { LRUCache } from 'lru-cache';
import { ContrailError } from '../../model/contrail-error.js';
import { MINUTE_MS, SECOND_MS } from '../../model/period.js';
import type { Caller, Role } from '../../model/role.js';
import { RateLimiter } from '../admission/rate-limiter.js';
import type { ServerSettings } from '../settings.js';
import { type IdentityProvider, identityProvider } from './identity-provider.js';
import { isLoopback } from './is-loopback.js';
import { isProxied } from './refuse-foreign.js';
import type { RevocationWatcher } from './revocation-watcher.js';
import { SignedTokens, SIGNING_ALGORITHM } from './signed-tokens.js';

export interface Credential extends Caller {
  /** Null if it cannot be revoked: the operator token, or no token. */
  issuedAtMs: number | null;
  expiresAtMs: number | null;
}

const NO_CLAIMS = { receiverId: null, issuedAtMs: null, expiresAtMs: null };
const OPERATOR: Credential = { role: 'OPERATOR', name: 'operator', ...NO_CLAIMS };
const STRONGEST_FIRST: Role[] = ['OPERATOR', 'AUDITOR', 'VIEWER', 'FEEDER'];
/** Callers choose how long their tokens are. */
const CACHED_CHARACTERS = 8 * 1024 * 1024;
/** Short, so that a withdrawn key takes effect. */
const RECHECK_MS = MINUTE_MS;
/** Beyond guessing, if they are chosen at random. */
const LEAST_TOKEN_CHARACTERS = 16;
const SHORT_TOKEN_MESSAGE =
  `--operator-token needs ${LEAST_TOKEN_CHARACTERS} characters or more where other machines can try it. ` +
  'Make one with `openssl rand -hex 24`.';

/** Turns the value of an Authorization header into a caller. */
export class Authenticator {
  private readonly anonymous: Record<'direct' | 'proxied', Credential>;
  private readonly isOperatorTokenShort: boolean;
  private readonly operatorDigest: Buffer;
  private readonly signedTokens: SignedTokens;
  private readonly provider: IdentityProvider | null;
  /** A signature costs more to check than a live query to answer. */
  private readonly verified = new LRUCache<string, { credential: Credential; untilMs: number }>({
    max: 5000,
    maxSize: CACHED_CHARACTERS,
  });
  private readonly failures: RateLimiter;

  constructor(
    settings: ServerSettings,
    operatorToken: string,
    private readonly revocations: RevocationWatcher,
  ) {
    this.isOperatorTokenShort = operatorToken.length < LEAST_TOKEN_CHARACTERS;
    if (this.isOperatorTokenShort && isReachedFromElsewhere(settings)) {
      throw new ContrailError('BAD_USER_INPUT', SHORT_TOKEN_MESSAGE);
    }
    this.failures = new RateLimiter(settings.requestsPerSecond);
    this.anonymous = {
      direct: { role: getAnonymousRole(settings, Boolean(settings.trustedProxies)), name: 'anonymous', ...NO_CLAIMS },
      proxied: { role: getAnonymousRole(settings, true), name: 'anonymous', ...NO_CLAIMS },
    };
    this.operatorDigest = digest(operatorToken);
    this.signedTokens = new SignedTokens(operatorToken);
    this.provider = identityProvider(settings);
  }

  /** A bad token is refused and never taken as no token, which would hide the mistake. */
  async authenticate(authorization: unknown, address: string, headers: IncomingHttpHeaders): Promise<Credential> {
    if (authorization == null || authorization === '')
      return isProxied(headers) ? this.anonymous.proxied : this.anonymous.direct;
    if (typeof authorization !== 'string') throw badToken('is not a string');
    if (this.isOperatorTokenShort && isProxied(headers)) {
      throw new ContrailError('UNAUTHENTICATED', `No token is accepted through a proxy: ${SHORT_TOKEN_MESSAGE}`);
    }

    // By address, or a guess at a token that is in use elsewhere would get past the limit on failures.
    const key = `${address} ${authorization}`;
    const known = this.verified.get(key);
    if (known && known.untilMs > Date.now()) return this.requireNotRevoked(known.credential);

    const stranger = { role: null, name: '', address };
    // A token that has worked is no guess, and must not be locked out by a neighbour at its address.
    if (!known) this.failures.spend(stranger, 0);
    const credential = await this.credentialOf(authorization).catch((error: ContrailError) => {
      if (error.code === 'UNAUTHENTICATED') {
        this.verified.delete(key);
        this.failures.charge(stranger, 1);
      }
      throw error;
    });
    const untilMs = Math.min(Date.now() + RECHECK_MS, credential.expiresAtMs ?? Infinity);
    this.verified.set(key, { credential, untilMs }, { size: key.length });
    return this.requireNotRevoked(credential);
  }

  /** A revoked token is no guess, so it does not count against its address. */
  private requireNotRevoked(credential: Credential): Credential {
    if (this.revocations.isRevoked(credential)) throw badToken('has been revoked');
    return credential;
  }

  private async credentialOf(authorization: string): Promise<Credential> {
    const token = /^Bearer +(\S+)$/i.exec(authorization)?.[1];
    if (!token) throw badToken('is not in the form "Bearer TOKEN"');
    if (timingSafeEqual(digest(token), this.operatorDigest)) return OPERATOR;
    try {
      const provider = decodeProtectedHeader(token).alg === SIGNING_ALGORITHM ? null : this.provider;
      return toCredential(await (provider ? provider(token) : this.signedTokens.verify(token)));
    } catch (error) {
      if (error instanceof ContrailError) throw error;
      if (error instanceof errors.JWTExpired) throw badToken('has expired');
      if (error instanceof errors.JWTClaimValidationFailed) throw badToken(`has a wrong "${error.claim}" claim`);
      throw badToken('is not one that this server accepts');
    }
  }
}

function isReachedFromElsewhere({ host, trustedProxies, allowedHosts, allowedOrigins }: ServerSettings): boolean {
  return !isLoopback(host) || Boolean(trustedProxies || allowedHosts || allowedOrigins);
}

function getAnonymousRole({ anonymous, demo, host }: ServerSettings, isBehindProxy: boolean): Role | null {
  if (anonymous) return anonymous === 'none' ? null : anonymous;
  if (demo) return 'AUDITOR';
  // Behind a proxy, a loopback bind no longer means that callers are on this machine.
  return isLoopback(host) && !isBehindProxy ? 'VIEWER' : null;
}

function toCredential({ role: claimed, receiver, sub, iat, exp }: JWTPayload): Credential {
  const names = [claimed].flat().map((name) => String(name).toUpperCase());
  const role = STRONGEST_FIRST.find((candidate) => names.includes(candidate));
  if (!role) throw badToken('grants none of the roles viewer, auditor, operator and feeder');

  const receiverId = role === 'FEEDER' && typeof receiver === 'string' ? receiver : null;
  if (role === 'FEEDER' && !receiverId) throw badToken('is a feeder\'s, but has no "receiver" claim');
  // Without `iat`, a token cannot be shown to be later than any revocation.
  const issuedAtMs = Math.round((iat ?? 0) * SECOND_MS);
  return {
    role,
    name: String(sub ?? role.toLowerCase()),
    receiverId,
    issuedAtMs,
    expiresAtMs: exp ? exp * SECOND_MS : null,
  };
}

function badToken(problem: string): ContrailError {
  return new ContrailError(
    'UNAUTHENTICATED',
    `The token ${problem}. The server's operator can issue a new one with \`contrail token --role ROLE\`.`,
  );
}

function digest(token: string): Buffer {
  return createHash('sha256').update(token).digest();
}
