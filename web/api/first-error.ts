import { CombinedGraphQLErrors, type ErrorLike } from '@apollo/client';

/** What the server said. Null if it did not answer. */
export function firstError(error: ErrorLike | undefined): { message: string; code: unknown } | null {
  if (!CombinedGraphQLErrors.is(error)) return null;
  const [{ message, extensions }] = error.errors;
  return { message, code: extensions?.code };
}
