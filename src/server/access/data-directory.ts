import { chmodSync, lstatSync, mkdirSync, readdirSync, type Stats, statSync } from 'node:fs';
import { join } from 'node:path';

const OWN_ENTRY = /^(operator-token|server\.json|spool|store-v\d+\.duckdb.*|pending-token-.+)$/;
const GROUP_AND_OTHER_BITS = 0o077;
const STICKY_BIT = 0o1000;

/**
 * Creates the data directory with mode 0700, or removes group and other permissions from an existing one: it holds the
 * operator token and receivers' locations. A directory that is shared, such as /tmp or a home directory, keeps its
 * mode; there, Contrail's own entries are restricted, and so is every file that this process creates later.
 */
export function preparePrivateDirectory(dataDirectory: string): void {
  mkdirSync(dataDirectory, { recursive: true, mode: 0o700 });
  const entryNames = readdirSync(dataDirectory);
  const ownNames = entryNames.filter((name) => OWN_ENTRY.test(name));
  for (const name of ownNames) {
    const path = join(dataDirectory, name);
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (stats && !stats.isSymbolicLink()) restrictToOwner(path, stats);
  }

  const stats = statSync(dataDirectory);
  if ((stats.mode & GROUP_AND_OTHER_BITS) === 0) return;
  const isShared = ownNames.length < entryNames.length || (stats.mode & STICKY_BIT) !== 0;
  if (isShared || !restrictToOwner(dataDirectory, stats)) process.umask(GROUP_AND_OTHER_BITS);
}

/** Returns false if the mode cannot be changed, as on a volume that is read-only or that another user owns. */
function restrictToOwner(path: string, { mode }: Stats): boolean {
  try {
    if (mode & GROUP_AND_OTHER_BITS) chmodSync(path, mode & ~GROUP_AND_OTHER_BITS);
    return true;
  } catch {
    return false;
  }
}
