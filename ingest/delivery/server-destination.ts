import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { request } from 'undici';
import type { RawHeader } from '../../src/log/raw-record.js';
import { ContrailError } from '../../src/model/contrail-error.js';
import { MINUTE_MS } from '../../src/model/period.js';
import type { ImportDestination, ImportProtocol } from '../import/import-destination.js';
import { encodeBatch, NDJSON_TYPE } from './ndjson.js';

/** The answer to POST /ingest. */
export interface Receipt {
  stored: number;
  /** Lines that an earlier request had stored. */
  skipped: number;
  queryable: boolean;
}

/** For a full batch on a poor link, behind other senders' batches. */
const TIMEOUT_MS = 2 * MINUTE_MS;
/** Lines repeat so much that the quickest level already takes off nine tenths. */
const GZIP_LEVEL = 1;

export function serverDestination(
  url: string,
  token: string | undefined,
  receiver: readonly RawHeader[],
  signal?: AbortSignal,
): ImportDestination {
  // HTTP headers are bytes, which Node spells as Latin-1.
  const identity = Object.fromEntries(receiver.map(({ key, value }) => [key, value?.toString('latin1')]));
  if (token) identity.authorization = `Bearer ${token}`;

  async function call<Answer>(method: string, path: string, headers?: object, body?: Buffer | string): Promise<Answer> {
    const options = {
      method,
      headers: { ...identity, ...headers },
      body,
      signal,
      headersTimeout: TIMEOUT_MS,
      bodyTimeout: TIMEOUT_MS,
    };
    const [status, text] = await request(`${url}/ingest${path}`, options)
      .then(async (response) => [response.statusCode, await response.body.text()] as const)
      .catch((cause: NodeJS.ErrnoException) => {
        throw new ContrailError('UNAVAILABLE', `Cannot reach the server: ${cause.message || cause.code}.`, { cause });
      });
    if (status === 404 && method === 'POST' && path !== '') {
      throw new ContrailError(
        'BAD_USER_INPUT',
        `The server has no /ingest${path}. Upgrade it to this command's version.`,
      );
    }
    return readAnswer(status, text);
  }

  function createImportCall<Result>(name: keyof ImportProtocol): (source: string, body: object) => Promise<Result> {
    return (source, body) =>
      call('POST', `/recordings/${source}/${name}`, { 'content-type': 'application/json' }, JSON.stringify(body));
  }

  return {
    async send(batch) {
      const body = await promisify(gzip)(encodeBatch(batch), { level: GZIP_LEVEL });
      const headers = { 'content-type': NDJSON_TYPE, 'content-encoding': 'gzip' };
      const { stored, skipped, queryable } = await call<Receipt>('POST', '', headers, body);
      // Lines are forgotten on the strength of this answer, and a captive portal says 200 to anything.
      if (stored + skipped !== batch.lines.length) throw notOurs(200);
      return { storedCount: stored, messages: null, queryable };
    },
    readImprint: (source) => call('GET', `/recordings/${source}`),
    acquireLease: createImportCall('acquireLease'),
    renewLease: createImportCall('renewLease'),
    releaseLease: createImportCall('releaseLease'),
    readStoredLines: createImportCall('readStoredLines'),
    startImport: createImportCall('startImport'),
  };
}

function readAnswer<Answer>(status: number, text: string): Answer {
  let answer;
  try {
    answer = JSON.parse(text);
  } catch {
    throw notOurs(status);
  }
  if (status === 200) return answer;
  const { message, extensions } = answer?.errors?.[0] ?? {};
  if (typeof message !== 'string') throw notOurs(status);
  const hint = status === 401 || status === 403 ? ' This command sends the token in CONTRAIL_TOKEN.' : '';
  throw new ContrailError(codeOf(status), `The server refused: ${message}${hint}`, { reason: extensions?.reason });
}

function notOurs(status: number): ContrailError {
  return new ContrailError(codeOf(status), `The answer, with status ${status}, is not Contrail's. Check --server.`);
}

function codeOf(status: number): 'UNAVAILABLE' | 'BAD_USER_INPUT' {
  return status >= 500 || status === 408 || status === 429 ? 'UNAVAILABLE' : 'BAD_USER_INPUT';
}
