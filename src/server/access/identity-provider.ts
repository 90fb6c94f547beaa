import {
  createRemoteJWKSet,
  errors,
  type JWTPayload,
  jwtVerify,
  type JWTVerifyGetKey,
  type JWTVerifyOptions,
} from 'jose';
import { ContrailError } from '../../model/contrail-error.js';
import type { ServerSettings } from '../settings.js';

/** The clock skew between the provider and this server that `nbf` and `exp` allow for. */
const CLOCK_TOLERANCE_SECONDS = 30;

/**
 * Verifies a provider's JWT, and returns its claims with the roles under `role`, as our own tokens have them, and with
 * `exp` extended by CLOCK_TOLERANCE_SECONDS.
 */
export type IdentityProvider = (token: string) => Promise<JWTPayload>;

export function identityProvider(settings: ServerSettings): IdentityProvider | null {
  const { jwksUrl, jwtIssuer: issuer, jwtAudience: audience, jwtRoleClaim = 'role' } = settings;
  if (!jwksUrl) return null;
  if (!issuer || !audience) {
    // Without them, a token that the provider made for any other application would be good here.
    throw new ContrailError('BAD_USER_INPUT', '--jwks-url needs --jwt-issuer and --jwt-audience too.');
  }

  const keys = createRemoteJWKSet(new URL(jwksUrl));
  const findKey: JWTVerifyGetKey = (header, token) =>
    keys(header, token).catch((cause: unknown) => {
      if (isTokenAtFault(cause)) throw cause;
      throw new ContrailError('UNAVAILABLE', "The identity provider's keys cannot be fetched. Try again.", { cause });
    });

  const options = { issuer, audience, requiredClaims: ['exp'], clockTolerance: CLOCK_TOLERANCE_SECONDS };

  return async (token) => {
    const payload = await verifyWithAnyKey(token, findKey, options);
    return { ...payload, exp: payload.exp! + CLOCK_TOLERANCE_SECONDS, role: claimAt(payload, jwtRoleClaim) };
  };
}

/** A token without `kid` matches every published key of its algorithm, so each of those is tried. */
async function verifyWithAnyKey(
  token: string,
  findKey: JWTVerifyGetKey,
  options: JWTVerifyOptions,
): Promise<JWTPayload> {
  try {
    return (await jwtVerify(token, findKey, options)).payload;
  } catch (error) {
    if (!(error instanceof errors.JWKSMultipleMatchingKeys)) throw error;
    for await (const key of error) {
      try {
        return (await jwtVerify(token, key, options)).payload;
      } catch (keyError) {
        if (!(keyError instanceof errors.JWSSignatureVerificationFailed)) throw keyError;
      }
    }
    throw new errors.JWSSignatureVerificationFailed();
  }
}

function isTokenAtFault(error: unknown): boolean {
  const faults = [errors.JWKSNoMatchingKey, errors.JWKSMultipleMatchingKeys, errors.JOSENotSupported];
  return faults.some((fault) => error instanceof fault);
}

/** Some providers name a claim by a URL, which has dots in it; others nest it, as in `realm_access.roles`. */
function claimAt(payload: JWTPayload, name: string): unknown {
  return payload[name] ?? name.split('.').reduce<unknown>((value, key) => Object(value)[key], payload);
}
