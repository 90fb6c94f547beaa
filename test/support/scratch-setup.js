import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export default function makeScratchRoot() {
  const root = mkdtempSync(join(tmpdir(), 'contrail-test-'));
  process.env.TEST_SCRATCH = root;
  process.on('exit', () => rmSync(root, { recursive: true, force: true }));
}
