import { sharedApi } from '../../support/api.js';
import { runCommand } from '../../support/contrail.js';
import { line } from '../../support/sbs-lines.js';
import { simulatedRecordings } from '../../support/simulated-recordings.js';

const api = sharedApi();
const during = { from: '2023-02-05T10:00:00Z', to: '2023-02-05T10:05:00Z' };
const receivers = ['audit-d', 'audit-e'];
const recordings = simulatedRecordings(during, { seed: 42, aircraftCount: 30, receivers, firstAddress: 0xad3000 });
const lineCount = recordings[0].lines.length + recordings[1].lines.length;
const LEDGER = `query ($recorded: TimeRange, $during: TimeRange) {
  ledger(recorded: $recorded, during: $during) { outcome reason raw accepted rejected ignored inTransit missing { partition } }
}`;
const contrail = (...args) => runCommand([...args, '--server', api.url]);
const startedAt = new Date().toISOString();

// A new supervisor takes most of the freshness bound to give its first rows, which is no steady state.
beforeAll(() =>
  api.load({ receiver: 'audit-first', lines: [line('AD5000', Date.UTC(2023, 1, 6), { altitudeFt: 100 })] }),
);

test('an undisturbed pipeline is balanced at every moment of a load', async () => {
  let isLoading = true;
  const loaded = api.load(...recordings).finally(() => (isLoading = false));
  while (isLoading) {
    const { ledger } = await api.query(LEDGER);
    expect(ledger).toMatchObject({ outcome: 'BALANCED', reason: null, missing: [] });
    expect(ledger.accepted + ledger.rejected + ledger.ignored + ledger.inTransit).toBe(ledger.raw);
  }
  await loaded;
  const { ledger } = await api.query(LEDGER, { recorded: { from: startedAt, to: '2100-01-01T00:00:00Z' } });
  expect(ledger.outcome).toBe('BALANCED');
  expect(ledger.raw).toBeGreaterThanOrEqual(lineCount);
});

test('during selects imported records by message time, also within one import', async () => {
  expect((await api.query(LEDGER, { during })).ledger).toMatchObject({ outcome: 'BALANCED', raw: lineCount });

  const minute = { from: '2023-02-05T10:02:00Z', to: '2023-02-05T10:03:00Z' };
  const expectedCount = recordings
    .flatMap(({ lines }) => lines)
    .filter((text) => text.split(',')[7].startsWith('10:02:')).length;
  const { status, stdout } = await contrail('audit', `--during=${minute.from}/${minute.to}`, '--sample=20', '--json');
  const { ledger } = JSON.parse(stdout);
  expect([status, ledger.raw, ledger.accepted + ledger.rejected + ledger.ignored + ledger.inTransit]).toEqual([
    0,
    expectedCount,
    expectedCount,
  ]);
});

test.each([
  ['recorded', during],
  ['during', { from: '2001-01-01T00:00:00Z', to: '2001-01-02T00:00:00Z' }],
])('a range of %s without records is reported as empty, and not as balanced', async (name, range) => {
  const { ledger } = await api.query(LEDGER, { [name]: range });
  expect(ledger).toMatchObject({ outcome: 'UNVERIFIABLE', reason: expect.stringContaining('range is empty'), raw: 0 });
  expect((await contrail('audit', `--${name}=${range.from}/${range.to}`)).status).toBe(3);
});

test('contrail audit verifies a sample, and exits with 0', async () => {
  const { status, stdout } = await contrail('audit', '--sample', '100', '--json');
  const { ledger, verified } = JSON.parse(stdout);
  expect([status, ledger.outcome, verified.DIFFERS]).toEqual([0, 'BALANCED', 0]);
  expect(verified.MATCHES).toBeGreaterThan(50);
  expect(verified.MATCHES).toBeLessThan(200);
});

test('contrail export writes every message of a range with its lineage', async () => {
  const { stdout } = await contrail('export', '--during', `${during.from}/${during.to}`, '--receiver', 'audit-d');
  const messages = stdout.trimEnd().split('\n').map(JSON.parse);
  expect(messages.map(({ raw }) => raw).sort()).toEqual(recordings[0].lines.toSorted());
  expect(messages[0]).toMatchObject({ receiver: { id: 'audit-d' }, logPosition: { offset: expect.any(Number) } });
  expect(messages[0].headers).toContainEqual({ key: 'ClientID', value: 'audit-d' });
});

test('the lineage graph leads from each receiver to every table, and names the sources of columns', async () => {
  const { lineage } = await api.query(
    '{ lineage { nodes { id kind name } edges { from { id } to { id } } columns { table column sources } } }',
  );
  const reached = new Set([lineage.nodes.find(({ kind, name }) => kind === 'RECEIVER' && name === 'audit-d').id]);
  for (const id of reached) for (const { from, to } of lineage.edges) if (from.id === id) reached.add(to.id);
  const namesOf = (wanted) =>
    lineage.nodes.filter(({ id, kind }) => reached.has(id) && kind === wanted).map(({ name }) => name);
  expect(namesOf('TABLE').sort()).toEqual([...new Set(lineage.columns.map(({ table }) => table))].sort());
  expect(namesOf('TABLE')).toHaveLength(5);
  expect(namesOf('JOB')).toHaveLength(api.pipeline ? 6 : 1);
  expect(namesOf('RECEIVER')).toEqual(['audit-d']);
  expect(lineage.columns.find(({ column }) => column === 'max_range_km').sources).toEqual(
    expect.arrayContaining(['sbs.latitude', 'header.ReceiverLat']),
  );
});
