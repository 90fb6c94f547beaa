export const ERROR_CODES = [
  'BAD_USER_INPUT',
  'UNAUTHENTICATED',
  'FORBIDDEN',
  'LIMIT_EXCEEDED',
  'CURSOR_EXPIRED',
  'UNAVAILABLE',
  'TIMEOUT',
] as const;

export type ErrorCode = (typeof ERROR_CODES)[number];

/** For a sender that can mend the cause by itself. */
export type ErrorReason = 'CLOCK_AHEAD';

/**
 * A failure that a user can act on. Its message reaches callers of every role, so it says what was wrong and what to
 * do, and holds no secret and no receiver that the caller did not name. Any other error is a bug, and is masked.
 */
export class ContrailError extends Error {
  override readonly name = 'ContrailError';
  /** graphql-js copies this into the response. */
  readonly extensions: { code: ErrorCode; reason?: ErrorReason };

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions & { reason?: ErrorReason },
  ) {
    super(message, options);
    this.extensions = options?.reason ? { code, reason: options.reason } : { code };
  }

  /** Whether the same request can succeed later. */
  get retryable(): boolean {
    return this.code === 'UNAVAILABLE' || this.code === 'TIMEOUT';
  }
}
