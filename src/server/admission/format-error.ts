import { randomUUID } from 'node:crypto';
import { GraphQLError, type GraphQLFormattedError } from 'graphql';
import { ContrailError } from '../../model/contrail-error.js';

/** The part of pino's logger that a worker thread forwards. */
export interface ErrorLogger {
  error(details: { err: unknown; reference: string; path: unknown }, message: string): void;
}

/** One bug fails a field in every item of a list, and is logged once. */
const references = new WeakMap<object, string>();

/** What a caller may see of an error. A bug's message may hold SQL, hosts or receivers, so only the log gets it. */
export function formatError(error: unknown, logger: ErrorLogger): GraphQLFormattedError {
  const located = error instanceof GraphQLError ? error : null;
  const cause = located?.originalError ?? error;
  const where = { locations: located?.locations, path: located?.path };

  if (cause instanceof ContrailError || (cause instanceof GraphQLError && cause.extensions.code)) {
    const extensions = cause instanceof ContrailError ? { ...cause.extensions } : { code: cause.extensions.code };
    return { message: cause.message, ...where, extensions };
  }
  if (cause instanceof Error && cause.name === 'AbortError') {
    return { message: 'The request was cancelled.', ...where, extensions: { code: 'UNAVAILABLE' } };
  }

  let reference = references.get(Object(cause));
  if (!reference) {
    references.set(Object(cause), (reference = randomUUID()));
    logger.error({ err: cause, reference, path: where.path }, 'A request failed');
  }
  return {
    message: `Internal server error. The server's log has the details, under ${reference}.`,
    ...where,
    extensions: { code: 'INTERNAL_SERVER_ERROR' },
  };
}
