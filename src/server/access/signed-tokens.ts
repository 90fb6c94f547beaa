import { scryptSync } from 'node:crypto';
import { jwtVerify, type JWTPayload, SignJWT } from 'jose';
import { SECOND_MS } from '../../model/period.js';
import type { Caller } from '../../model/role.js';

export const SIGNING_ALGORITHM = 'HS256';
const ISSUER = 'contrail';

/** JWTs keyed by the operator token: each process that has it accepts them, and changing it revokes them all. */
export class SignedTokens {
  private derivedKey?: Uint8Array;

  constructor(private readonly operatorToken: string) {}

  /** `iat` has millisecond precision, which orders a token and a revocation of the same second. */
  issue(
    { role, name, receiverId }: Caller,
    expiresAtMs: number | null,
    { id, issuedAtMs }: { id?: string; issuedAtMs: number } = { issuedAtMs: Date.now() },
  ): Promise<string> {
    return new SignJWT({
      iss: ISSUER,
      jti: id,
      sub: name,
      role: role?.toLowerCase(),
      receiver: receiverId ?? undefined,
      exp: expiresAtMs === null ? undefined : Math.ceil(expiresAtMs / SECOND_MS),
    })
      .setProtectedHeader({ alg: SIGNING_ALGORITHM })
      .setIssuedAt(issuedAtMs / SECOND_MS)
      .sign(this.key);
  }

  async verify(token: string): Promise<JWTPayload> {
    return (await jwtVerify(token, this.key, { algorithms: [SIGNING_ALGORITHM], issuer: ISSUER })).payload;
  }

  /** Whoever holds a token can test guesses at the operator token offline, so each guess is made slow. */
  private get key(): Uint8Array {
    return (this.derivedKey ??= scryptSync(this.operatorToken, 'contrail token', 32));
  }
}
