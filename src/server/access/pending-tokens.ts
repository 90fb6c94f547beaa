import { readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { storeToken, type TokenRecord } from '../../../ingest/token-registry.js';
import type { Control } from '../../log/log.js';
import { preparePrivateDirectory } from './data-directory.js';

const FILE_NAME = /^pending-token-.+\.json$/;

interface PendingToken {
  token: TokenRecord;
  actor: string;
}

/**
 * Saves the record of a token that was issued with no server running. Opening the store for it would take the store's
 * lock, and so fail an import, another `contrail token` or a server that starts at the same time.
 */
export async function savePendingToken(dataDirectory: string, pending: PendingToken): Promise<void> {
  preparePrivateDirectory(dataDirectory);
  const path = join(dataDirectory, `pending-token-${pending.token.id}.json`);
  await writeFile(`${path}.tmp`, JSON.stringify(pending), { mode: 0o600, flush: true });
  await rename(`${path}.tmp`, path);
}

export async function listPendingTokenPaths(dataDirectory: string): Promise<string[]> {
  const fileNames = await readdir(dataDirectory).catch(() => []);
  return fileNames.filter((name) => FILE_NAME.test(name)).map((name) => join(dataDirectory, name));
}

/** Moves the pending records of `dataDirectory` to the control store. One that fails stays, and blocks no other. */
export async function flushPendingTokens(dataDirectory: string, control: Control): Promise<void> {
  let firstError: Error | undefined;
  for (const path of await listPendingTokenPaths(dataDirectory)) {
    try {
      const { token, actor } = JSON.parse(await readFile(path, 'utf8')) as PendingToken;
      await storeToken(control, token, actor);
      await rm(path, { force: true });
    } catch (cause) {
      firstError ??= new Error(`Cannot store the token record ${path}: ${(cause as Error).message}`);
    }
  }
  if (firstError) throw firstError;
}
