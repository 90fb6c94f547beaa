import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ContrailError } from '../../model/contrail-error.js';
import { preparePrivateDirectory } from './data-directory.js';

/** The operator token of a data folder, made on first use, so that issued tokens outlive a restart. */
export function keptOperatorToken(data: string): string {
  const path = join(data, 'operator-token');
  try {
    preparePrivateDirectory(data);
    const kept = existsSync(path) && readFileSync(path, 'utf8').trim();
    if (kept) return kept;

    const made = newOperatorToken();
    writeFileSync(path, `${made}\n`, { mode: 0o600 });
    return made;
  } catch (cause) {
    const problem = `--data cannot hold the operator token: ${(cause as Error).message}.`;
    throw new ContrailError('BAD_USER_INPUT', `${problem} Choose another folder, or set CONTRAIL_OPERATOR_TOKEN.`);
  }
}

export function newOperatorToken(): string {
  return randomBytes(24).toString('hex');
}
