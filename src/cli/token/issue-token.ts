import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import type { TokenRecord, TokenRequest } from '../../../ingest/token-registry.js';
import { ContrailError } from '../../model/contrail-error.js';
import { DAY_MS, HOUR_MS, SECOND_MS } from '../../model/period.js';
import type { Role } from '../../model/role.js';
import { keptOperatorToken } from '../../server/access/kept-operator-token.js';
import { savePendingToken } from '../../server/access/pending-tokens.js';
import { SignedTokens } from '../../server/access/signed-tokens.js';
import { findLocalServer } from '../../server/local-server.js';
import type { Response } from '../audit/ask.js';
import { dataSetting } from '../backend-settings.js';
import { getCommandActor } from '../command-actor.js';
import { badSetting } from '../setting.js';

export interface IssueSettings {
  role: Role;
  receiver?: string;
  name?: string;
  expires?: number;
  data: string;
  server?: string;
  operatorToken?: string;
}

const DEFAULT_LIFETIME_MS = 90 * DAY_MS;
const REQUEST_TIMEOUT_MS = 20 * SECOND_MS;
const RECORD_TOKEN = `mutation ($role: Role!, $name: String!, $receiverId: ID, $expiresAt: DateTime) {
  recordToken(role: $role, name: $name, receiverId: $receiverId, expiresAt: $expiresAt) { id issuedAt }
}`;

/** Prints a new token. It is issued even if it cannot be recorded, since a revocation needs no record. */
export async function issueToken(settings: IssueSettings): Promise<void> {
  const { server, data } = settings;
  const request = buildTokenRequest(settings);
  const configuredToken = settings.operatorToken ?? (server && process.env.CONTRAIL_TOKEN);
  const running = server && configuredToken ? null : await findLocalServer(data);
  if (!configuredToken && !running) {
    console.error(`No server is running on ${data}. The token is for one that starts on that directory.`);
  }
  const operatorToken = configuredToken || running?.operatorToken || keptOperatorToken(data);
  const signer = new SignedTokens(operatorToken);

  let record: TokenRecord;
  if (server) {
    const result = await recordOnServer(server, signer, request);
    record = typeof result === 'string' ? createUnlistedRecord(request, result) : result;
  } else if (!running) {
    record = await recordAsPending(data, request);
  } else if (running.operatorToken === operatorToken) {
    const result = await recordOnServer(running.url, signer, request).catch(String);
    record = typeof result === 'string' ? await recordAsPending(data, request) : result;
  } else {
    record = createUnlistedRecord(request, `The server on ${data} has another operator token.`);
  }

  const { expiresAtMs } = record;
  console.log(await signer.issue(record, expiresAtMs, record));
  console.error(expiresAtMs === null ? 'It does not expire.' : `It expires at ${new Date(expiresAtMs).toISOString()}.`);
}

function buildTokenRequest(settings: IssueSettings): TokenRequest {
  const { role, receiver, name = receiver ?? role.toLowerCase() } = settings;
  if ((role === 'FEEDER') !== Boolean(receiver)) {
    throw badSetting('--receiver is needed with --role feeder, and goes with no other role.');
  }
  // A feed runs unattended, so by default its token does not expire.
  const { expires = role === 'FEEDER' ? Infinity : DEFAULT_LIFETIME_MS } = settings;
  return { role, name, receiverId: receiver || null, expiresAtMs: expires === Infinity ? null : Date.now() + expires };
}

/**
 * Returns the record, or the reason why a server that accepts `signer`'s tokens stored none. Throws if the server is
 * unreachable or rejects them.
 */
async function recordOnServer(url: string, signer: SignedTokens, request: TokenRequest): Promise<TokenRecord | string> {
  const { expiresAtMs, ...claims } = request;
  const variables = { ...claims, expiresAt: expiresAtMs === null ? null : new Date(expiresAtMs) };
  // Valid for an hour to allow for clock skew.
  const bearer = await signer.issue(
    { role: 'OPERATOR', name: getCommandActor(), receiverId: null },
    Date.now() + HOUR_MS,
  );
  const response = await fetch(`${url}/graphql`, {
    method: 'POST',
    headers: { accept: 'application/json', 'content-type': 'application/json', authorization: `Bearer ${bearer}` },
    body: JSON.stringify({ query: RECORD_TOKEN, variables }),
    signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
  }).catch((cause: unknown) => {
    throw new ContrailError('UNAVAILABLE', `--server ${url} cannot be reached.`, { cause });
  });
  type Body = Response<{ recordToken: { id: string; issuedAt: string } }>;
  const { data, errors: [error] = [] } = (await response.json().catch(() => ({}))) as Body;
  if (data) return { ...request, id: data.recordToken.id, issuedAtMs: Date.parse(data.recordToken.issuedAt) };
  // A server verifies the signature before it needs the control store.
  if (error && (response.ok || error.extensions?.code === 'UNAVAILABLE')) return error.message;

  const advice = response.status === 401 ? " Put that server's own operator token in CONTRAIL_TOKEN." : '';
  throw new ContrailError('UNAUTHENTICATED', `--server ${url} answers ${response.status} to the token.${advice}`);
}

async function recordAsPending(dataDirectory: string, request: TokenRequest): Promise<TokenRecord> {
  // No server would read a default directory that this command created.
  if (dataDirectory === dataSetting.defaultValue && !existsSync(dataDirectory)) {
    return createUnlistedRecord(request, 'Neither --server nor --data was given.');
  }
  const token = createRecord(request);
  return savePendingToken(dataDirectory, { token, actor: getCommandActor() }).then(
    () => token,
    (error: Error) => createUnlistedRecord(request, `Cannot write to --data: ${error.message}.`),
  );
}

function createUnlistedRecord(request: TokenRequest, reason: string): TokenRecord {
  console.error(`The token can be revoked, but is not recorded for \`contrail token list\`. ${reason}`);
  return createRecord(request);
}

function createRecord(request: TokenRequest): TokenRecord {
  return { ...request, id: randomUUID(), issuedAtMs: Date.now() };
}
