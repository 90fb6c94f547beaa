import { randomBytes } from 'node:crypto';
import { stat, truncate, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

// Disk space that is held back, so that an operator can still resume the transform or revoke a token on a full disk.

const FILE_NAME = 'reserve';
/** Each step makes room for about a hundred control writes. */
const STEP_BYTES = 128 * 1024;
const RESERVE_BYTES = 16 * STEP_BYTES;

/** Call it while the disk has room. The bytes are random, so that a compressing file system allocates them too. */
export async function refillReserve(dataDirectory: string): Promise<void> {
  const path = join(dataDirectory, FILE_NAME);
  if ((await getSize(path)) < RESERVE_BYTES) await writeFile(path, randomBytes(RESERVE_BYTES), { mode: 0o600 });
}

/** Frees one step of the reserve. Returns false if none is left. */
export async function releaseReserve(dataDirectory: string): Promise<boolean> {
  const path = join(dataDirectory, FILE_NAME);
  const size = await getSize(path);
  if (size > 0) await truncate(path, Math.max(0, size - STEP_BYTES));
  return size > 0;
}

async function getSize(path: string): Promise<number> {
  return (await stat(path, { throwIfNoEntry: false }))?.size ?? 0;
}
