import type { ErrorCode } from '../../model/contrail-error.js';

const STATUSES: Record<string, number> = {
  BAD_USER_INPUT: 400,
  UNAUTHENTICATED: 401,
  FORBIDDEN: 403,
  LIMIT_EXCEEDED: 400,
  CURSOR_EXPIRED: 410,
  UNAVAILABLE: 503,
  TIMEOUT: 504,
  INTERNAL_SERVER_ERROR: 500,
} satisfies Record<ErrorCode | 'INTERNAL_SERVER_ERROR', number>;

/** The HTTP status of a request that is refused with this code. Apollo's own codes all mean a bad request. */
export function statusOf(code: unknown): number {
  return STATUSES[code as string] ?? 400;
}
