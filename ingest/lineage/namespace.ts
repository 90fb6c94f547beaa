import { digest } from '../digest.js';

/** The limit of Marquez's NamespaceName. */
export const MAX_NAMESPACE_LENGTH = 1024;

/** Marquez splits a node ID, `dataset:NAMESPACE:NAME`, at each colon that precedes neither `//` nor a digit. */
export const NODE_ID_SEPARATOR = /:(?!\/\/|\d)/;

/** Marquez rejects a dataset with any other character, except `=` and `;`, with which it loses the dataset's facets. */
const SUPPORTED_CHARACTERS = /^[\w@+./:-]+$/;
const HASH_LENGTH = 8;

/**
 * Returns `SCHEME://LOCATION` if Marquez supports it. Otherwise it sanitizes `location` and appends a hash, so that
 * distinct locations stay distinct. It cannot percent-encode, because Marquez rejects `%` too.
 */
export function buildDatasetNamespace(scheme: string, location: string): string {
  const uri = `${scheme}://${location}`;
  if (SUPPORTED_CHARACTERS.test(uri) && !NODE_ID_SEPARATOR.test(uri) && uri.length <= MAX_NAMESPACE_LENGTH) return uri;
  const sanitizedUri = `${scheme}://${location.replaceAll(/[^\w./-]/gu, '_')}`;
  const suffix = `_${digest(uri).slice(0, HASH_LENGTH)}`;
  return sanitizedUri.slice(0, MAX_NAMESPACE_LENGTH - suffix.length) + suffix;
}
