import { createHash } from 'node:crypto';

/** A short name, safe in a path and in a URL, that differs whenever one of the parts does. */
export function digest(...parts: (string | Buffer)[]): string {
  const hash = createHash('sha256');
  for (const part of parts) hash.update(`${Buffer.byteLength(part)}:`).update(part);
  return hash.digest('hex').slice(0, 24);
}
