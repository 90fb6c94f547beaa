import { ContrailError } from '../../model/contrail-error.js';
import { decodeText, type EncodedRows } from '../encoded-rows.js';
import { timedOut, tooLarge } from '../sql-reader.js';
import type { DruidReply } from './druid-http.js';

/** Druid knows a table from its first row on. */
export class UnknownTableError extends Error {
  constructor(readonly table: string) {
    super(`Druid has no table ${table}`);
  }
}

const OUT_OF_ROOM =
  /ResourceLimitExceeded|Resource limit exceeded|Not enough .* (space|memory)|merge buffer|beyond maximum/i;

/** The end of an array of objects. The rows are parsed in another thread, where any other damage fails the query. */
const CLOSED_ARRAY = /(^\[|\})\]\s*$/;
const ENDING_BYTES = 8;

/** The rows of a reply to a query, if it is whole. */
export function readReply(reply: DruidReply, timeoutMs: number): EncodedRows {
  if (reply.status !== 200) throw failure(reply, timeoutMs);
  if (/"missingSegments":\s*\[\s*[^\s\]]/.test(String(reply.headers['x-druid-response-context']))) {
    throw unavailable('Druid could not read all of its segments');
  }
  // A failure after the first row keeps status 200, and leaves the array open.
  const ending = decodeText(reply.blocks.slice(-2).map((block) => block.slice(-ENDING_BYTES)));
  if (!CLOSED_ARRAY.test(ending) || reply.headers['x-error-message']) throw unavailable('Druid broke off its reply');
  return { format: 'json', blocks: reply.blocks };
}

function failure({ status, blocks }: DruidReply, timeoutMs: number): Error {
  const text = decodeText(blocks);
  const { category, errorMessage = '' } = (parse(text) ?? {}) as { category?: string; errorMessage?: string };
  // Druid quotes queries and names its hosts, so its own words go only into the cause.
  const cause = new Error(`Druid answered ${status}: ${text.slice(0, 1000)}`);
  if (status === 504 || category === 'TIMEOUT') return timedOut(timeoutMs);
  if (status === 429) return unavailable('Druid is at capacity', cause);
  if (status === 401 || status === 403) {
    const message = 'Druid refuses this server. Its operator must check --druid-username and its permissions.';
    return new ContrailError('UNAVAILABLE', message, { cause });
  }
  if (OUT_OF_ROOM.test(text)) return tooLarge(cause);
  if (status !== 400) return unavailable(`Druid failed with status ${status}`, cause);
  const table = /^Object '(.+)' not found/.exec(errorMessage)?.[1];
  if (table) return new UnknownTableError(table);
  if (/^Column '.+' not found/.test(errorMessage)) return unavailable('Druid lacks a column of a table', cause);
  return cause;
}

function unavailable(what: string, cause?: Error): ContrailError {
  return new ContrailError('UNAVAILABLE', `${what}. Try again shortly.`, { cause });
}

function parse(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return null;
  }
}
