import type { GraphQLFormattedError } from 'graphql';

/** A whole response around the JSON text of its data, with its keys in graphql-js's order. */
export function responseText(
  data: string,
  errors?: readonly GraphQLFormattedError[],
  extensions?: Record<string, unknown>,
): string {
  const before = errors?.length ? `"errors":${JSON.stringify(errors)},` : '';
  const after = extensions ? `,"extensions":${JSON.stringify(extensions)}` : '';
  return `{${before}"data":${data}${after}}`;
}
