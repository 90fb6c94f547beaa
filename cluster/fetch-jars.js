import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';

const CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'contrail', 'jars');

/** The class path of a POM's dependencies. Maven fetches them once for each content of the POM. */
export function fetchJars(pomPath) {
  const pom = readFileSync(pomPath);
  const name = basename(pomPath, '.pom.xml');
  const folder = join(CACHE, `${name}-${createHash('sha256').update(pom).digest('hex').slice(0, 12)}`);
  if (!existsSync(folder)) {
    console.error(`Fetching the jars of ${name} into ${folder}`);
    mkdirSync(CACHE, { recursive: true });
    const partial = mkdtempSync(`${folder}-partial-`);
    try {
      writeFileSync(join(partial, 'pom.xml'), pom);
      const goal = ['dependency:copy-dependencies', '-DincludeScope=runtime', '-DoutputDirectory=.'];
      execFileSync('mvn', ['--batch-mode', '--quiet', ...goal], { cwd: partial, stdio: ['ignore', 2, 2] });
      renameSync(partial, folder);
    } finally {
      rmSync(partial, { recursive: true, force: true });
    }
  }
  return join(folder, '*');
}
