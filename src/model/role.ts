export const ROLES = ['VIEWER', 'AUDITOR', 'OPERATOR', 'FEEDER'] as const;
export type Role = (typeof ROLES)[number];

export interface Caller {
  /** Null for nobody: no token, where anonymous access is off. */
  role: Role | null;
  /** Who this is, for the operators' action log and for rate limits. */
  name: string;
  /** The only receiver that a feeder may send as. */
  receiverId: string | null;
}
