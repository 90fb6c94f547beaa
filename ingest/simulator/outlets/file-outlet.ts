import { mkdir, open } from 'node:fs/promises';
import { dirname } from 'node:path';
import { ContrailError } from '../../../src/model/contrail-error.js';
import { type Outlet, sbsText } from './outlet.js';

/** Never overwrites a file. */
export async function fileOutlet(path: string): Promise<Outlet> {
  const refuse = (cause: Error): never => {
    throw new ContrailError('BAD_USER_INPUT', `Cannot write to --out: ${cause.message}.`, { cause });
  };
  await mkdir(dirname(path), { recursive: true }).catch(refuse);
  const file = await open(path, 'ax').catch(refuse);
  return { write: (lines) => file.appendFile(sbsText(lines)).catch(refuse), close: () => file.close() };
}
