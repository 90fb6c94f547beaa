import type { IncomingMessage } from 'node:http';
import { RECEIVER_HEADERS } from '../../../ingest/header-names.js';
import { textHeader } from '../../../ingest/raw-entry.js';
import type { RawHeader } from '../../log/raw-record.js';
import { ContrailError } from '../../model/contrail-error.js';
import type { Caller } from '../../model/role.js';

/** Each is stored again with every line of the request. */
const MAX_VALUE_BYTES = 256;
const { id: ID, timezone, latitude, longitude } = RECEIVER_HEADERS;

/** The four receiver headers of a request, and no other: the rest hold credentials and addresses. */
export function senderHeaders(request: IncomingMessage, caller: Caller): RawHeader[] {
  const headers = [ID, timezone, latitude, longitude].flatMap((key) => {
    const text = request.headersDistinct[key.toLowerCase()]?.at(-1);
    if (text && text.length > MAX_VALUE_BYTES) {
      throw new ContrailError('LIMIT_EXCEEDED', `The ${key} header is over the limit of ${MAX_VALUE_BYTES} bytes.`);
    }
    // Node spells a header's bytes as Latin-1.
    return text ? { key, value: Buffer.from(text, 'latin1') } : [];
  });

  const declaredId = headers.find(({ key }) => key === ID)?.value.toString();
  if (caller.role === 'OPERATOR') {
    if (declaredId === undefined) throw new ContrailError('BAD_USER_INPUT', `Name the receiver in a ${ID} header.`);
    return headers;
  }
  if (caller.receiverId === null || (declaredId ?? caller.receiverId) !== caller.receiverId) {
    throw new ContrailError(
      'FORBIDDEN',
      `A feeder sends only under its token's receiver id. Correct the ${ID} header.`,
    );
  }
  return declaredId === undefined ? [textHeader(ID, caller.receiverId), ...headers] : headers;
}
