import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { apiAt } from '../support/api.js';
import { OPERATOR_TOKEN, runCommand, scratchFolder, startServer } from '../support/contrail.js';
import { until } from '../support/until.js';
import { codeOf } from './transports.js';

const NO_TOKENS = { CONTRAIL_OPERATOR_TOKEN: undefined, CONTRAIL_TOKEN: undefined };
const ACTIONS = '{ operatorActions { nodes { kind actor action } } }';
const TIMESTAMP = expect.stringMatching(/^\d{4}-.*Z$/);

/** Returns a function that runs `contrail token` with `flags` appended, expects success, and returns its output. */
const createTokenRunner =
  (flags, env) =>
  async (...args) => {
    const { status, stdout, stderr } = await runCommand(['token', ...args, ...flags], { env });
    if (status !== 0) throw new Error(stderr);
    return stdout.trim();
  };

const parseRows = (table) =>
  table
    .split('\n')
    .slice(1)
    .map((row) => row.split(/ {2,}/));

/** The caller's role, or the error code. */
async function getOutcome({ url }, token) {
  const response = await apiAt(url, { token }).request('{ caller { role } }');
  return codeOf(response) ?? response.data.caller.role;
}

test.each(['--data', '--server'])('tokens are issued, listed and revoked on a running server with %s', async (flag) => {
  const server = await startServer(['--log-level=debug']);
  const runToken =
    flag === '--data' ? createTokenRunner([flag, server.data], NO_TOKENS) : createTokenRunner([flag, server.url]);
  try {
    const before = await runToken('--role', 'feeder', '--receiver', 'roof');
    expect(await getOutcome(server, before)).toBe('FEEDER');
    expect(await runToken('revoke', '--receiver', 'roof')).toMatch(
      /^Revoked the tokens of receiver roof .*: 1 recorded/,
    );
    const after = await runToken(
      '--role',
      'feeder',
      '--receiver',
      'roof',
      '--name',
      'pi\n\u001b[2J',
      '--expires',
      '1d',
    );
    await until(async () => (await getOutcome(server, before)) === 'UNAUTHENTICATED');
    expect(await getOutcome(server, after)).toBe('FEEDER');

    expect(parseRows(await runToken('list'))).toEqual([
      [String.raw`"pi\n\u001b[2J"`, 'feeder', 'roof', TIMESTAMP, TIMESTAMP, '-'],
      ['roof', 'feeder', 'roof', TIMESTAMP, 'never', TIMESTAMP],
    ]);
    const actor = expect.stringMatching(/@.* \(command line\)$/);
    expect((await apiAt(server.url).query(ACTIONS)).operatorActions.nodes).toEqual([
      { kind: 'TOKEN_ISSUE', actor, action: expect.stringContaining('which expires at') },
      { kind: 'TOKEN_REVOCATION', actor: 'operator', action: 'Revoked the tokens of receiver "roof"' },
      { kind: 'TOKEN_ISSUE', actor, action: 'Issued feeder token "roof" for receiver "roof", which does not expire' },
    ]);

    await server.stop();
    const stored = readdirSync(server.data).map((name) => readFileSync(join(server.data, name), 'latin1'));
    const written = [server.stdout, server.stderr, ...stored].join();
    const secrets = [OPERATOR_TOKEN, ...[before, after].map((token) => token.split('.')[2])];
    expect(secrets.filter((secret) => written.includes(secret))).toEqual([]);
  } finally {
    await server.stop();
  }
});

test('tokens are issued, listed and revoked with no server, and a server that starts later enforces that', async () => {
  const data = join(scratchFolder(), 'data');
  const runToken = createTokenRunner(['--data', data], NO_TOKENS);
  const revoked = await runToken('--role', 'auditor');
  expect(await runToken('revoke', '--name', 'auditor')).toContain(': 1 recorded');
  expect(parseRows(await runToken('list'))).toEqual([['auditor', 'auditor', '-', TIMESTAMP, TIMESTAMP, TIMESTAMP]]);
  // Concurrently, which would fail if issuing took the store's lock.
  const [reissued] = await Promise.all([runToken('--role', 'auditor'), runToken('--role', 'viewer')]);

  const server = await startServer(['--data', data], { env: NO_TOKENS });
  try {
    expect(await getOutcome(server, revoked)).toBe('UNAUTHENTICATED');
    const { operatorActions } = await apiAt(server.url, { token: reissued }).query(ACTIONS);
    expect(operatorActions.nodes.map(({ kind }) => kind)).toEqual([
      'TOKEN_ISSUE',
      'TOKEN_ISSUE',
      'TOKEN_REVOCATION',
      'TOKEN_ISSUE',
    ]);
    expect(parseRows(await runToken('list'))).toHaveLength(3);
    expect(readdirSync(data).filter((name) => name.startsWith('pending'))).toEqual([]);
  } finally {
    await server.stop();
  }
});

test('an unreadable pending record is reported, and prevents neither a revocation nor other records', async () => {
  const data = scratchFolder();
  writeFileSync(join(data, 'pending-token-0.json'), '{');
  await createTokenRunner(['--data', data])('--role', 'viewer');
  expect(await runCommand(['token', 'revoke', '--name', 'viewer', '--data', data])).toEqual({
    status: 0,
    stdout: expect.stringContaining(': 1 recorded'),
    stderr: expect.stringContaining('pending-token-0.json'),
  });
});

test.concurrent.each([
  [['revoke'], 'Give --receiver ID or --name NAME.'],
  [['revoke', '--receiver', ''], 'Give --receiver ID or --name NAME.'],
  [['revoke', '--receiver', 'roof', '--name', 'pi'], 'cannot be used with'],
  [['revoke', '--name', 'pi'], 'holds no store'],
  [['link'], 'No server is running'],
  [[], '--role'],
])('`contrail token` with %j fails and writes nothing', async (args, message) => {
  const data = scratchFolder();
  const { status, stdout, stderr } = await runCommand(['token', ...args, '--data', data]);
  expect([status, stdout, stderr, readdirSync(data)]).toEqual([1, '', expect.stringContaining(message), []]);
});
