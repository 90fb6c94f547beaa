import { exec } from 'node:child_process';
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { findLocalServer } from '../../src/server/local-server.js';
import { apiAt } from '../support/api.js';
import { CLI, runCommand, scratchFolder, startServer } from '../support/contrail.js';
import { send } from './transports.js';

const NO_TOKENS = { CONTRAIL_OPERATOR_TOKEN: undefined, CONTRAIL_TOKEN: undefined };
const roleOf = async (url, token) => (await apiAt(url, { token }).query('{ caller { role } }')).caller.role;

describe('a server with no operator token configured', () => {
  const data = scratchFolder();
  const token = async (args, env) => runCommand(['token', ...args, '--data', data], { env: { ...NO_TOKENS, ...env } });
  let server, operatorToken, earlyToken;

  beforeAll(async () => {
    earlyToken = (await token(['--role', 'auditor'])).stdout.trim();
    server = await startServer(['--data', data], { env: { ...NO_TOKENS, NODE_ENV: 'development' } });
    operatorToken = /#token=(\S+)/.exec((await token(['link'])).stdout)[1];
  });
  afterAll(() => server.stop());

  test('keeps the generated token out of its output, in files that only its user can read', async () => {
    expect(await roleOf(server.url, operatorToken)).toBe('OPERATOR');
    expect(await findLocalServer(data)).toMatchObject({ url: server.url, operatorToken });
    for (const file of ['server.json', 'operator-token']) expect(statSync(join(data, file)).mode & 0o777).toBe(0o600);
    expect(server.stdout + server.stderr).not.toContain(operatorToken);
    expect(server.stdout).toContain(`Operator  contrail token link --data ${data}\n`);
  });

  test('accepts a token that was issued on its folder before it started', async () => {
    expect(await roleOf(server.url, earlyToken)).toBe('AUDITOR');
  });

  test("takes a feeder's lines under the receiver id of its token, and under no other", async () => {
    const feeder = (await token(['--role', 'feeder', '--receiver', 'roof'])).stdout.trim();
    const post = async (bearer, more) => {
      const headers = { 'content-type': 'text/plain', ...(bearer && { authorization: `Bearer ${bearer}` }), ...more };
      return (await send(`${server.url}/ingest`, { headers, body: 'MSG,1,1,1,4CA2D6,1,,,,,EIN12,,,,,,,,,,,' })).status;
    };
    expect(await post(feeder)).toBe(200);
    for (const bearer of [feeder, earlyToken, null]) expect(await post(bearer, { ClientID: 'shed' })).toBe(403);
    const { receivers } = await apiAt(server.url, { token: earlyToken }).query('{ receivers { nodes { id } } }');
    expect(receivers.nodes).toEqual([{ id: 'roof' }]);
  });

  test('`contrail token --server` issues a token only if that server accepts it', async () => {
    const args = ['--role', 'viewer', '--server', server.url];
    const [right, wrong] = await Promise.all(
      [operatorToken, earlyToken].map((CONTRAIL_TOKEN) => token(args, { CONTRAIL_TOKEN })),
    );
    expect(await roleOf(server.url, right.stdout.trim())).toBe('VIEWER');
    expect(wrong).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining('own operator token') });
  });

  test('shows no stack trace, whatever NODE_ENV says', async () => {
    const { text } = await send(`${server.url}/graphql`, { body: { query: 7 } });
    expect(JSON.parse(text).errors[0].extensions).toEqual({ code: 'BAD_REQUEST' });
  });

  test("is not mistaken for the server that a killed one's record names", async () => {
    const other = scratchFolder();
    const record = JSON.parse(readFileSync(join(data, 'server.json'), 'utf8'));
    writeFileSync(join(other, 'server.json'), JSON.stringify({ ...record, instance: 'killed' }));
    expect(await findLocalServer(other)).toBeNull();
  });

  test('keeps another from starting on its port', async () => {
    const { status, stderr } = await runCommand([
      'serve',
      '--data',
      scratchFolder(),
      '--port',
      new URL(server.url).port,
    ]);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/^error: --port \d+ is in use.*\n$/)]);
  });

  test('exits cleanly on SIGTERM, and takes its record away', async () => {
    expect(await server.stop()).toBe(0);
    expect(existsSync(join(data, 'server.json'))).toBe(false);
  });
});

test('a server prints the operator link to a terminal', async () => {
  const env = { ...NO_TOKENS, NODE_OPTIONS: '--import=data:text/javascript,process.stdout.isTTY=true' };
  const server = await startServer([], { env });
  const { operatorToken } = await findLocalServer(server.data);
  await server.stop();
  expect(server.stdout).toContain(`Operator  ${server.url}/#token=${operatorToken}\n`);
});

test('the command that a server prints instead works in a shell, whatever the path of --data', async () => {
  const server = await startServer(['--data', join(scratchFolder(), "it's $HOME")], { env: NO_TOKENS });
  const [, args] = /Operator {2}contrail (.*)/.exec(server.stdout);
  const printed = promisify(exec)(`"$NODE" "$CLI" ${args}`, { env: { NODE: process.execPath, CLI } });
  expect((await printed.finally(() => server.stop())).stdout).toContain(`${server.url}/#token=`);
});

test('a server that cannot take its record away stops all the same, and says so', async () => {
  const refuse = `import fs from 'node:fs/promises'; import { syncBuiltinESMExports } from 'node:module';
    const { rm } = fs;
    fs.rm = (path, options) => (path.endsWith('server.json') ? Promise.reject(new Error('read-only')) : rm(path, options));
    syncBuiltinESMExports();`;
  const env = { NODE_OPTIONS: `--import="data:text/javascript,${encodeURIComponent(refuse)}"` };
  const server = await startServer([], { env });
  expect([await server.stop(), server.stderr]).toEqual([1, expect.stringContaining('read-only')]);
});

test.concurrent.each([
  ['--port', ['serve', '--port', '70000']],
  ['--host', ['serve', '--host', '']],
  ['--anonymous', ['serve'], { CONTRAIL_ANONYMOUS: 'feeder' }],
  ['--allowed-origins', ['serve', '--allowed-origins', 'app.example.com']],
  ['--allowed-hosts', ['serve', '--allowed-hosts', 'https://api.example.com']],
  ['--operator-token', ['serve'], { CONTRAIL_OPERATOR_TOKEN: 'two secret-words' }],
  ['--jwt-audience', ['serve', '--jwks-url', 'http://127.0.0.1/keys']],
  ['--receiver', ['token', '--role', 'feeder']],
  ['--expires', ['token', '--role', 'viewer', '--expires', 'soon']],
])('a bad %s stops the command with one line that names it', async (flag, args, env = {}) => {
  const { status, stderr } = await runCommand(args, {
    env: { CONTRAIL_PORT: '0', CONTRAIL_DATA: scratchFolder(), ...env },
  });
  expect(status).toBe(1);
  expect(stderr.trim().split('\n')).toEqual([expect.stringContaining(flag)]);
  expect(stderr).not.toContain('secret-words');
});
