import { DAY_MS, overlaps } from '../../src/model/period.js';
import { ALL_TIME, table, within } from '../../src/store/fragments.js';
import { messageCounts } from '../../src/store/message-counts.js';
import { identifier, sql } from '../../src/store/sql.js';
import { CELLS, MESSAGES, PRESENCE } from '../../src/store/tables/tables.js';
import { positions } from '../store/embedded.js';
import { PERIOD, sampleEntries, testTables } from '../store/table-behaviour.js';
import { testPause } from '../supervisors/pause-behaviour.js';
import { apiAt } from '../support/api.js';
import { newPipeline, OPERATOR_TOKEN, OVERLORD, runCommand, startServer } from '../support/contrail.js';
import { enrichedMessages, recreateTopic, transformed } from '../support/kafka.js';
import { backendOf, settled } from '../support/settled.js';
import { until } from '../support/until.js';

// One pipeline serves all of this file, in order: each new one costs half a minute.
const pipeline = newPipeline();
const { name } = pipeline;
const CELLS_ID = `${name}-cells`;
const LATER = { fromMs: PERIOD.fromMs + 10 * DAY_MS, toMs: PERIOD.toMs + 10 * DAY_MS };
const IMPATIENT = [...pipeline.flags, '--freshness=10'];
let server, api, backend, messages;

const supervisor = (...args) => runCommand(['supervisor', ...args, ...pipeline.flags]);
const readiness = async () =>
  (await fetch(`${server.url}/readyz`, { headers: { authorization: `Bearer ${OPERATOR_TOKEN}` } })).text();

async function druid(path, body) {
  const post = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
  const response = await fetch(`${OVERLORD}/druid/${path}`, body && post);
  expect(response.status).toBe(200);
  return body ? response.text() : response.json();
}

/** The count, or the refusal. */
function count(store, declared, period) {
  const counted = declared === MESSAGES ? sql`COUNT(*)` : sql`SUM(position_count)`;
  const query = sql`SELECT ${counted} AS "count" FROM ${table(declared, period)} WHERE ${within(period)}`;
  return store
    .reader()
    .rows(query)
    .then(
      ([row]) => row?.count ?? 0,
      ({ code, message }) => `${code}: ${message}`,
    );
}

function appendLater(first, length, startMs = LATER.fromMs) {
  return backend.log.append(positions(first, length, startMs).map((entry) => ({ ...entry, timestampMs: Date.now() })));
}

async function inNewProcess(work) {
  const { store, close } = await backendOf(IMPATIENT);
  await work(store).finally(close);
}

beforeAll(async () => {
  server = await startServer(pipeline.flags);
  api = apiAt(server.url, { pipeline });
  backend = await backendOf(IMPATIENT);
});

afterAll(async () => {
  await Promise.all([server?.stop(), backend?.close()]);
  await supervisor('terminate', '--yes');
});

test('tables that have no row yet are empty, and not unavailable', async () => {
  expect(await count(backend.store, MESSAGES, ALL_TIME)).toBe(0);
});

describe('the tables', () => {
  beforeAll(async () => {
    const entries = sampleEntries();
    await backend.log.append(entries);
    await settled(pipeline);
    messages = await enrichedMessages(backend.log, entries.length);
  });

  testTables(() => ({ store: backend.store, messages }));

  test("receivers' headers are columns, for Druid's own console", async () => {
    const query = sql`SELECT "kafka.header.ClientID", COUNT(*) FROM ${identifier(name)} GROUP BY 1`;
    const expected = {};
    for (const { receiverId } of messages) expected[receiverId] = (expected[receiverId] ?? 0) + 1;
    expect(Object.fromEntries((await backend.store.reader().rows(query)).map(Object.values))).toEqual(expected);
  });
});

testPause(() => api);

describe('supervisors', () => {
  const versions = async () => (await druid(`indexer/v1/supervisor/${name}/history`)).length;
  const taskIds = async () =>
    (await druid(`indexer/v1/supervisor/${name}/status`)).payload?.activeTasks?.map(({ id }) => id) ?? [];

  test('applying an unchanged spec restarts nothing', async () => {
    await until(async () => (await taskIds()).length > 0, 'the supervisor to list its task');
    const before = [await versions(), await taskIds()];
    expect(before).toEqual([1, [expect.any(String)]]);
    expect(await supervisor('plan')).toMatchObject({
      status: 0,
      stdout: expect.stringContaining(`${name}: no change`),
    });
    expect(await supervisor('apply')).toMatchObject({ status: 0, stdout: expect.not.stringContaining('applied') });
    expect([await versions(), await taskIds()]).toEqual(before);
  });

  test("retention is a rule before the operator's own, and restarts nothing", async () => {
    const own = { type: 'loadForever', tieredReplicants: { _default_tier: 1 } };
    await druid(`coordinator/v1/rules/${name}`, [own]);
    expect((await supervisor('apply', '--retention=36500')).stdout).toContain(`${name}: applied\n  + retention\n`);
    expect(await druid(`coordinator/v1/rules/${name}`)).toMatchObject([
      { type: 'dropBeforeByPeriod', period: 'P36500D' },
      own,
    ]);
    expect((await supervisor('apply')).stdout).toContain('- retention');
    expect([await druid(`coordinator/v1/rules/${name}`), await versions()]).toMatchObject([[own], 1]);
  });

  test('the status tells each state, lag and count of parse errors', async () => {
    const status = '{ pipeline { supervisors { state healthy lagRecords parseErrorCount } } }';
    // A transaction's marker takes an offset that is never read, in each of the three partitions.
    const isLevel = ({ state, lagRecords }) => state === 'RUNNING' && lagRecords !== null && lagRecords <= 3;
    const supervisors = await until(async () => {
      const found = (await api.query(status)).pipeline.supervisors;
      return found?.every(isLevel) && found;
    }, 'the lag to be known');
    expect(supervisors).toMatchObject(Array(5).fill({ state: 'RUNNING', healthy: true, parseErrorCount: 0 }));
    expect(await supervisor('status')).toMatchObject({ status: 0, stdout: expect.stringContaining(CELLS_ID) });
  });

  test('a reset of an unchanged topic needs names, and like terminating, consent', async () => {
    expect(await supervisor('reset', '--yes')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('name the'),
    });
    for (const action of ['reset', 'terminate']) {
      expect(await supervisor(action, name)).toMatchObject({ status: 1, stderr: expect.stringContaining('--yes') });
    }
  });

  test('a table that is behind refuses the ranges that it lacks rows of, and only those', async () => {
    // Nothing tells whether a roll-up has all of its last batch, so that must not be the one in PERIOD.
    await appendLater(0, 3, LATER.fromMs - 5 * DAY_MS);
    await settled(pipeline);
    const before = await count(backend.store, CELLS, PERIOD);
    const suspend = `mutation ($id: ID!) { suspendSupervisor(id: $id) { suspended } again: suspendSupervisor(id: $id) { suspended } }`;
    expect((await api.query(suspend, { id: CELLS_ID })).again).toEqual({ suspended: true });
    await until(async () => !(await backend.supervisors.overlord.isReading(CELLS_ID)), 'its task to end');
    await appendLater(0, 11);

    const refusal = expect.stringMatching(
      /^UNAVAILABLE: The cells table .* over 10 s ago, with times between 2023-06-11/,
    );
    const hours = { fromMs: LATER.fromMs - DAY_MS, toMs: LATER.toMs };
    await until(async () => (await count(backend.store, CELLS, hours)) !== 0, 'the freshness bound to pass');
    await until(async () => (await count(backend.store, PRESENCE, hours)) === 11, 'the other tables');
    const expectRefusal = async (store) => {
      expect([await count(store, CELLS, hours), await count(store, CELLS, PERIOD)]).toEqual([refusal, before]);
    };
    await expectRefusal(backend.store);
    await inNewProcess(expectRefusal);
  });

  test('a segment that is not loaded makes its period unavailable', async () => {
    const before = await count(backend.store, CELLS, PERIOD);
    await druid(`coordinator/v1/rules/${CELLS_ID}`, [
      { type: 'loadForever', tieredReplicants: {}, useDefaultTierForNull: false },
    ]);
    // The table has other segments, and Druid drops them one at a time.
    const isDropped = async () => (await backend.store.unloaded(CELLS)).some((period) => overlaps(period, PERIOD));
    await until(isDropped, 'the segment to be dropped');
    expect(await count(backend.store, CELLS, PERIOD)).toMatch(
      /^UNAVAILABLE: .* has not loaded a segment .* 2023-06-01/,
    );
    await druid(`coordinator/v1/rules/${CELLS_ID}`, []);
    await until(async () => (await count(backend.store, CELLS, PERIOD)) === before, 'the segment to be loaded again');
  });

  test('a spec edited in Druid is drift, a column that it lacks fails readiness, and applying mends both', async () => {
    const edited = await druid(`indexer/v1/supervisor/${CELLS_ID}`);
    const { dataSchema } = edited.spec;
    dataSchema.metricsSpec = dataSchema.metricsSpec.filter((metric) => metric.name !== 'min_altitude');
    await druid('indexer/v1/supervisor', edited);

    const drift = ['+ supervisor.spec.dataSchema.metricsSpec[min_altitude]'];
    const { supervisors } = (await api.query('{ pipeline { supervisors { drift } } }')).pipeline;
    expect(supervisors.map((each) => each.drift)).toEqual([[], [], [], [], drift]);
    expect(await supervisor('plan')).toMatchObject({ status: 2, stdout: expect.stringContaining(drift[0]) });
    await until(async () => (await readiness()).includes('lacks the columns min_altitude'), 'readiness to fail');

    const apply = 'mutation ($dryRun: Boolean!) { applySupervisors(dryRun: $dryRun) { differences applied } }';
    for (const dryRun of [true, false]) {
      expect((await api.query(apply, { dryRun })).applySupervisors[4]).toEqual({
        differences: drift,
        applied: !dryRun,
      });
    }
    expect(await backend.supervisors.status(CELLS_ID)).toMatchObject({ suspended: true, drift: [] });
  });

  test('a resumed supervisor catches up, and each change is on record with its actor', async () => {
    expect((await supervisor('resume', CELLS_ID)).stdout).toBe(`${CELLS_ID}: resumed\n`);
    await settled(pipeline);
    expect(await count(backend.store, CELLS, { fromMs: LATER.fromMs - DAY_MS, toMs: LATER.toMs })).toBe(10);
    const { nodes } = (await api.query('{ operatorActions { nodes { actor action } } }')).operatorActions;
    expect(nodes.filter(({ action }) => action.includes(CELLS_ID))).toEqual([
      { actor: expect.stringContaining('(command line)'), action: `Resumed supervisor ${CELLS_ID}` },
      { actor: 'operator', action: expect.stringContaining('min_altitude') },
      { actor: 'operator', action: `Suspended supervisor ${CELLS_ID}` },
      { actor: 'contrail serve', action: expect.stringContaining('+ supervisor; + compaction') },
    ]);
  });

  test('a Kafka that has lost its control topic too is told by the specs, also of a terminated supervisor', async () => {
    const original = await druid(`indexer/v1/supervisor/${CELLS_ID}`);
    expect(await backend.supervisors.isTopicRecreated()).toBe(false);
    // Druid may kill the task of a supervisor that is replaced twice in a moment, so it publishes first.
    await supervisor('suspend', CELLS_ID);
    await until(async () => !(await backend.supervisors.overlord.isReading(CELLS_ID)), 'its task to end');
    await druid('indexer/v1/supervisor', {
      ...original,
      suspended: true,
      context: { ...original.context, contrailEpoch: 'gone' },
    });
    await druid(`indexer/v1/supervisor/${CELLS_ID}/terminate`, {});
    expect(await backend.supervisors.isTopicRecreated()).toBe(true);
  });

  test('a recreated enriched topic suspends them all, and after a reset each line is stored once', async () => {
    await transformed(backend.log);
    const before = await count(backend.store, MESSAGES, ALL_TIME);
    await recreateTopic(pipeline.topics.json, 3, [{ name: 'message.timestamp.type', value: 'LogAppendTime' }]);
    await until(async () => (await readiness()).includes('supervisor reset'), 'readiness to fail');
    await appendLater(11, 20);
    const isStopped = ({ suspended, state }) => suspended || state === 'MISSING';
    await until(async () => (await backend.supervisors.statuses()).every(isStopped), 'suspension');
    expect(await supervisor('resume')).toMatchObject({ status: 1, stderr: expect.stringContaining('recreated') });

    expect(await supervisor('reset', '--yes')).toMatchObject({
      status: 0,
      stdout: 'All supervisors read the new topic.\n',
    });
    await settled(pipeline);
    expect(await count(backend.store, MESSAGES, ALL_TIME)).toBe(before + 20);
    for (const rollUp of await messageCounts(backend.store.reader())) expect(rollUp.count).toBe(rollUp.expected);
    await until(async () => (await fetch(`${server.url}/readyz`)).ok, 'readiness');
  });
});
