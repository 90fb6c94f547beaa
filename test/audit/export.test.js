import { readdirSync } from 'node:fs';
import { exportLines } from '../../src/cli/audit/export-lines.js';
import { overLimit } from '../../src/server/admission/over-limit.js';
import { apiAt } from '../support/api.js';
import { runCommand, scratchFolder, startCommand, startServer } from '../support/contrail.js';
import { line } from '../support/sbs-lines.js';

const TOKYO_MS = 9 * 3_600_000;
const START_MS = Date.UTC(2023, 1, 8, 10);
const during = { from: '2023-02-08T00:00:00Z', to: '2023-02-09T00:00:00Z' };
const flown = (address) =>
  Array.from({ length: 60 }, (_, at) =>
    line(address, START_MS + TOKYO_MS + at * 1000, { altitudeFt: 9000, latitude: 35 + at / 1000, longitude: 139 }),
  );
const FLIGHTS = `query ($during: TimeRange!) {
  flights(during: $during, filter: { addresses: ["AD5000"] }) { nodes { id track { positions { time latitude altitudeFt } } } }
}`;

let servers;
beforeAll(async () => {
  servers = await Promise.all([startServer(), startServer(['--anonymous=auditor', '--requests-per-second=2'])]);
});
afterAll(() => Promise.all(servers.map((server) => server.stop())));

test('a flight exported as SBS and imported elsewhere is the same flight, whatever zone its receiver used', async () => {
  const [here, there] = servers.map(({ url }) => apiAt(url));
  await here.load({ receiver: 'tokyo', timezone: 'Asia/Tokyo', lines: [...flown('AD5000'), ...flown('AD5001')] });
  const original = await here.query(FLIGHTS, { during });
  const [{ id, track }] = original.flights.nodes;
  expect(track.positions).toHaveLength(60);

  const { stdout } = await runCommand(['export', '--flight', id, '--format', 'sbs', '--data', servers[0].data]);
  const lines = stdout.trimEnd().split('\n');
  expect(lines).toHaveLength(60);
  await there.load({ receiver: 'copy', lines });
  expect(await there.query(FLIGHTS, { during })).toEqual(original);
});

test('an export asks for smaller pages where one is too large, and fails only if one message is', async () => {
  const api = apiAt(servers[0].url);
  await api.load({ receiver: 'wordy', timezone: 'Asia/Tokyo', lines: flown('AD5002') });
  const exportUpTo = async (largestPage) => {
    const ask = async (query, variables) => {
      if (variables.first > largestPage) throw overLimit('The answer has too many characters', 1, '');
      return api.query(query, variables);
    };
    let text = '';
    for await (const page of exportLines(ask, { during, filter: { addresses: ['AD5002'] } }, 'ndjson')) text += page;
    return text.trimEnd().split('\n');
  };
  const whole = await exportUpTo(Infinity);
  expect(whole).toHaveLength(60);
  expect(await exportUpTo(25)).toEqual(whole);
  await expect(exportUpTo(0)).rejects.toThrow('too many characters');
});

test('an export ends quietly when its reader leaves', async () => {
  const command = startCommand(['export', '--during', `${during.from}/${during.to}`, '--server', servers[0].url]);
  command.child.stdout.destroy();
  expect([await command.exited, command.stderr]).toEqual([0, '']);
});

test('an audit waits when its caller has used up its share of requests', async () => {
  // The ledger counts as several requests, so the sample after it is refused at first.
  const anonymous = apiAt(servers[1].url, { token: null });
  while (!(await anonymous.request('{ __typename }')).errors);
  const args = ['audit', '--sample=1', '--server', servers[1].url];
  expect(await runCommand(args, { env: { CONTRAIL_TOKEN: '' } })).toMatchObject({ status: 0, stderr: '' });
});

test('an audit of a folder with no store fails, and leaves it empty', async () => {
  const data = scratchFolder();
  const { status, stderr } = await runCommand(['audit', '--data', data]);
  expect([status, stderr, readdirSync(data)]).toEqual([1, expect.stringContaining('holds no store'), []]);
});

test.each([
  [[], '--flight or --during'],
  [['--flight', 'nonsense'], 'is not a flight id'],
  [['--during', 'yesterday'], '--during'],
])('export %j is refused in one line', async (flags, cause) => {
  const { status, stderr } = await runCommand(['export', ...flags, '--server', servers[0].url]);
  expect([status, stderr.trimEnd().split('\n')]).toEqual([1, [expect.stringContaining(cause)]]);
});
