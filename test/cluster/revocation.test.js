import { once } from 'node:events';
import { createServer } from 'node:http';
import { codeOf, firstResult } from '../server/transports.js';
import { apiAt } from '../support/api.js';
import { newPipeline, runCommand, startServer } from '../support/contrail.js';
import { until } from '../support/until.js';

const CALLER = '{ caller { role } }';
const pipeline = newPipeline();
/** Revocation needs only Kafka, and so works during a Druid outage. */
const brokenDruid = createServer((request) => request.socket.destroy());
const servers = [];

const getBackendFlags = () => [...pipeline.kafkaFlags, '--druid', `http://127.0.0.1:${brokenDruid.address().port}`];

async function startApiProcess() {
  const server = await startServer([...getBackendFlags(), '--no-ingest'], { ready: false });
  servers.push(server);
  return server;
}

async function runToken(...args) {
  const { status, stdout, stderr } = await runCommand(['token', ...args]);
  if (status !== 0) throw new Error(stderr);
  return stdout.trim();
}

/** The caller's role, or the error code. Retries while the process has not read the revocations. */
const getOutcome = ({ url }, token) =>
  until(async () => {
    const response = await apiAt(url, { token }).request(CALLER);
    return codeOf(response) !== 'UNAVAILABLE' && (codeOf(response) ?? response.data.caller.role);
  });

beforeAll(() => once(brokenDruid.listen(0, '127.0.0.1'), 'listening'));
afterAll(async () => {
  await Promise.all(servers.map((server) => server.stop()));
  brokenDruid.close();
});

test('a revocation reaches every API process, and those that start later', async () => {
  const first = await startApiProcess();
  await until(() => apiAt(first.url).query('{ tokens { nodes { id } } }'), 'the control topic');
  const second = await startApiProcess();
  const issueToken = (server) => runToken('--role', 'feeder', '--receiver', 'roof', '--server', server.url);
  const revoked = await issueToken(first);
  expect(await getOutcome(second, revoked)).toBe('FEEDER');

  const closeCodes = [];
  const on = { closed: ({ code }) => closeCodes.push(code) };
  const client = apiAt(second.url, { token: revoked }).socket({
    lazy: false,
    retryAttempts: 0,
    onNonLazyError() {},
    on,
  });
  await firstResult(client, { query: CALLER });

  expect(await runToken('revoke', '--receiver', 'roof', '--server', first.url)).toContain(': 1 recorded');
  const reissued = await issueToken(second);
  await until(() => closeCodes.length > 0, 'the socket to close');
  expect(closeCodes).toEqual([4403]);
  await until(async () => (await getOutcome(first, revoked)) === 'UNAUTHENTICATED');
  for (const server of [second, await startApiProcess()]) {
    expect([await getOutcome(server, revoked), await getOutcome(server, reissued)]).toEqual([
      'UNAUTHENTICATED',
      'FEEDER',
    ]);
  }

  expect(await runToken('revoke', '--name', 'roof', ...getBackendFlags())).toContain(': 1 recorded');
  for (const server of servers) await until(async () => (await getOutcome(server, reissued)) === 'UNAUTHENTICATED');
  expect((await runToken('list', ...getBackendFlags())).match(/^roof +feeder +roof .*Z$/gm)).toHaveLength(2);
});
