import { chmodSync, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runCommand, scratchFolder, startServer } from '../support/contrail.js';

const env = { CONTRAIL_OPERATOR_TOKEN: undefined, CONTRAIL_TOKEN: undefined };
const getMode = (...segments) => statSync(join(...segments)).mode & 0o777;
const issueToken = (data) => runCommand(['token', '--role', 'viewer', '--data', data], { env });
const importLine = (data) =>
  runCommand(['import', '-', '--receiver=roof', '--timezone=UTC', '--data', data], {
    env,
    input: 'MSG,1,1,1,4CA2D6,1,2024/01/01,00:00:00.000,2024/01/01,00:00:00.000,EIN12,,,,,,,,,,,\n',
  });

function createLooseDirectory() {
  const data = scratchFolder();
  mkdirSync(join(data, 'spool'));
  writeFileSync(join(data, 'operator-token'), 'a-token-that-was-copied-here\n');
  for (const name of ['', 'spool', 'operator-token']) chmodSync(join(data, name), 0o755);
  return data;
}

test('`contrail token` creates the data directory with mode 0700', async () => {
  const data = join(scratchFolder(), 'data');
  expect((await issueToken(data)).status).toBe(0);
  expect([getMode(data), getMode(data, 'operator-token')]).toEqual([0o700, 0o600]);
});

test.each([
  ['token', issueToken],
  ['import', importLine],
])('`contrail %s` restricts a data directory that others can read', async (_, run) => {
  const data = createLooseDirectory();
  expect((await run(data)).status).toBe(0);
  expect(['', 'spool', 'operator-token'].map((name) => getMode(data, name))).toEqual([0o700, 0o700, 0o700]);
});

test("in a directory that holds other files, a server restricts only Contrail's own", async () => {
  const data = createLooseDirectory();
  for (const name of ['notes.txt', 'server.json']) {
    writeFileSync(join(data, name), '');
    chmodSync(join(data, name), 0o644);
  }
  const server = await startServer(['--data', data], { env });
  const entryNames = readdirSync(data);
  const readableNames = entryNames.filter((name) => getMode(data, name) & 0o077);
  await server.stop();
  expect(entryNames).toEqual(expect.arrayContaining(['store-v1.duckdb', 'store-v1.duckdb.wal']));
  expect([getMode(data), readableNames]).toEqual([0o755, ['notes.txt']]);
});
