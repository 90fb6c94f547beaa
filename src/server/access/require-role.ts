import { ContrailError } from '../../model/contrail-error.js';
import type { Caller, Role } from '../../model/role.js';

const INCLUDED: Record<Role, readonly Role[]> = {
  VIEWER: ['VIEWER'],
  AUDITOR: ['VIEWER', 'AUDITOR'],
  OPERATOR: ['VIEWER', 'AUDITOR', 'OPERATOR', 'FEEDER'],
  FEEDER: ['FEEDER'],
};

export function hasRole({ role }: Caller, needed: Role): boolean {
  return role !== null && INCLUDED[role].includes(needed);
}

/** Refuses unless the caller's role includes `needed`. `subject` begins the refusal's sentence. */
export function requireRole(caller: Caller, needed: Role | null, subject: string): void {
  if (needed === null || hasRole(caller, needed)) return;

  const { role } = caller;
  const name = needed.toLowerCase();
  const command = `contrail token --role ${name}${needed === 'FEEDER' ? ' --receiver ID' : ''}`;
  throw new ContrailError(
    role === null ? 'UNAUTHENTICATED' : 'FORBIDDEN',
    `${subject} needs the ${name} role, and you have ${role === null ? 'none' : `the ${role.toLowerCase()} role`}. ` +
      `The server's operator can issue a token with \`${command}\`. Send it as "Authorization: Bearer TOKEN", ` +
      'or as `authorization` in the connectionParams of a WebSocket.',
  );
}
