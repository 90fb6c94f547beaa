import { ContrailError } from '../../model/contrail-error.js';
import { SECOND_MS } from '../../model/period.js';

/** `excess` says what there is too much of, and `advice` what to do about it. */
export function overLimit(excess: string, limit: number, advice: string): ContrailError {
  return new ContrailError('LIMIT_EXCEEDED', `${excess}: the limit is ${limit}. ${advice}`);
}

export function createTimeoutError(timeoutMs: number): ContrailError {
  const message = `The operation did not finish within ${timeoutMs / SECOND_MS} s. Narrow the time range or the filter, or try again.`;
  return new ContrailError('TIMEOUT', message);
}

export function createBusyError(): ContrailError {
  return new ContrailError('UNAVAILABLE', 'The server is busy with other large operations. Retry later.');
}
