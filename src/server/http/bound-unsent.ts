import type { ServerResponse } from 'node:http';
import { finished } from 'node:stream/promises';
import { SECOND_MS } from '../../model/period.js';
import type { Caller } from '../../model/role.js';
import { LARGE_RESPONSE_BYTES, type SendBudget } from '../admission/send-budget.js';
import { encodeBody } from './encode-body.js';
import { untilClosed } from './until-closed.js';

const STALL_LIMIT_MS = 30 * SECOND_MS;

/** The body to send. Clients that ask for large answers and never read them hold bounded memory, for a bounded time. */
export function boundUnsent(
  response: ServerResponse,
  json: string | Buffer,
  budget: SendBudget,
  caller: Caller,
): Buffer {
  const body = typeof json === 'string' ? encode(response, json, budget) : json;
  const heldBytes = body.buffer.byteLength;
  if (heldBytes < LARGE_RESPONSE_BYTES) return body;
  const release = budget.reserve(caller, heldBytes);
  const { socket } = response.req;
  // A pipelined response that never gets its turn has no event of its own, hence the signal.
  void finished(response, { signal: untilClosed(socket) }).then(release, release);
  socket.setTimeout(STALL_LIMIT_MS);
  return body;
}

/** Either way the bytes are off the heap, whose limit is the one that ends the process. */
function encode(response: ServerResponse, json: string, budget: SendBudget): Buffer {
  // `encodeBody` is faster, but can hold far more than it sends, for which no small answer must be refused.
  return json.length < LARGE_RESPONSE_BYTES && budget.isHalfFree ? encodeBody(response, json) : Buffer.from(json);
}
