import { readFileSync } from 'node:fs';
import { InMemoryCache } from '@apollo/client';
import { canonicalStringify, print } from '@apollo/client/utilities';

/** Evaluates the `cache.js` of docs/subscriptions.md, so that tests use the text that readers copy. */
export function createDocumentedCache() {
  const [, source] = /### The cache.*?```js\n(.*?)```/s.exec(readFileSync('docs/subscriptions.md', 'utf8'));
  const body = source.replaceAll(/^import .*$/gm, '').replace('export const cache =', 'return');
  const imports = { InMemoryCache, canonicalStringify, print };
  return new Function(...Object.keys(imports), body)(...Object.values(imports));
}
