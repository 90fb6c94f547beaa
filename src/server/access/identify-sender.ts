import type { IncomingMessage } from 'node:http';
import { ContrailError } from '../../model/contrail-error.js';
import type { Caller } from '../../model/role.js';
import type { Gate } from '../admission/gate.js';
import type { ServerSettings } from '../settings.js';
import { requireRole } from './require-role.js';

/** Who is sending lines. Rejects unless they may. */
export async function identifySender(request: IncomingMessage, gate: Gate, { demo }: ServerSettings): Promise<Caller> {
  if (demo) {
    const advice = 'Send to a server that runs without --demo.';
    throw new ContrailError('FORBIDDEN', `A demo takes no real lines, since its store is thrown away. ${advice}`);
  }
  const caller = await gate.identify(request.headers.authorization, request);
  requireRole(caller, 'FEEDER', 'Sending lines');
  gate.count(caller);
  return caller;
}
