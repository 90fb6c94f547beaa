import { sharedApi } from '../support/api.js';
import { runCommand } from '../support/contrail.js';

const api = sharedApi();
const during = { from: '2024-03-09T12:00:00Z', to: '2024-03-09T12:02:00Z' };

test('simulate sends a past range to the pipeline once, however often it is run', async () => {
  const flags = ['simulate', '--during', `${during.from}/${during.to}`, '--rate', '0.1', '--receivers', '2'];
  const { stdout } = await runCommand(flags);
  for (const destination of [['--server', api.url], api.pipeline?.kafkaFlags ?? ['--server', api.url]]) {
    expect(await runCommand([...flags, ...destination])).toMatchObject({ status: 0 });
  }
  await api.settled();

  const stored = await api.allNodes(
    `query ($during: TimeRange!, $after: String) {
      messages(during: $during, first: 1000, after: $after) { nodes { raw } pageInfo { hasNextPage endCursor } }
    }`,
    { during: { from: '2024-03-09T00:00:00Z', to: '2024-03-10T00:00:00Z' } },
    (data) => data.messages,
  );
  expect(stored.length).toBeGreaterThan(1000);
  expect(stored.map(({ raw }) => raw).sort()).toEqual(stdout.trimEnd().split('\r\n').sort());
});
