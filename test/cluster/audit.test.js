import { apiAt } from '../support/api.js';
import { newPipeline, OVERLORD, runCommand, startServer } from '../support/contrail.js';
import { postToDruid, queryDruid, waitUntilHandedOff } from '../support/druid.js';
import { expireBefore, createTopic, readWithKcat, withProducer } from '../support/kafka.js';
import { line } from '../support/sbs-lines.js';
import { until } from '../support/until.js';

const pipeline = newPipeline();
const FLAGS = [...pipeline.flags, '--freshness=10'];
const DAYS = ['2023-02-10', '2023-02-11', '2023-02-12', '2023-02-13'];
const PER_DAY = 100;
const linesOf = (day) =>
  Array.from({ length: PER_DAY }, (_, at) =>
    line('AD7000', Date.parse(day) + at * 1000, { altitudeFt: 30_000, latitude: 50 + at / 1000, longitude: 4 }),
  );
const offsets = (firstOffset, lastOffset) => ({ partition: 0, firstOffset, lastOffset });

let server;
let api;

async function countIn(from) {
  const [row] = await queryDruid(`SELECT COUNT(*) AS n FROM ${from}`);
  return row?.n ?? 0;
}

const storedCountIs = (count) => until(async () => (await countIn(`"${pipeline.table}"`)) === count, `${count} rows`);

async function audit(where = ['--server', server.url]) {
  const { status, stdout, stderr } = await runCommand(['audit', ...where, '--sample=1000', '--json']);
  if (!stdout) throw new Error(stderr);
  return { status, ...JSON.parse(stdout) };
}

async function ledgerNow() {
  const fields = 'outcome reason raw inTransit missing { partition firstOffset lastOffset }';
  return (await api.query(`{ ledger { ${fields} } }`)).ledger;
}

async function settledAudit() {
  await until(async () => {
    const { outcome, inTransit } = await ledgerNow();
    return inTransit === 0 && outcome !== 'UNVERIFIABLE';
  }, 'the store to catch up');
  return until(async () => {
    const found = await audit();
    return !found.interrupted && found;
  }, 'Intake to catch up');
}

const changeSupervisor = (verb) =>
  api.query(`mutation ($id: ID!) { ${verb}Supervisor(id: $id) { id } }`, { id: pipeline.table });
const markSegments = (mark, interval) =>
  postToDruid(`${OVERLORD}/druid/indexer/v1/datasources/${pipeline.table}/${mark}`, { interval });
const setRules = (rules) => postToDruid(`${OVERLORD}/druid/coordinator/v1/rules/${pipeline.table}`, rules);
const sendBlanks = (length) =>
  withProducer({}, (producer) =>
    producer.send({ topic: pipeline.topics.raw, messages: Array.from({ length }, () => ({ value: '' })) }),
  );

beforeAll(async () => {
  await createTopic(pipeline.topics.raw, 1);
  server = await startServer(FLAGS);
  api = apiAt(server.url, { pipeline });
  await api.load({ receiver: 'roof', lines: DAYS.flatMap(linesOf) });
});

afterAll(async () => {
  await server?.stop();
  await runCommand(['supervisor', 'terminate', '--yes', ...pipeline.flags]);
});

test('transaction markers in the raw topic are not losses', async () => {
  await withProducer({ transactionalId: pipeline.name, idempotent: true, maxInFlightRequests: 1 }, async (producer) => {
    for (const end of ['abort', 'commit']) {
      const transaction = await producer.transaction();
      await transaction.send({ topic: pipeline.topics.raw, messages: [{ value: '' }] });
      await transaction[end]();
    }
  });
  await storedCountIs(401);
  expect(await settledAudit()).toMatchObject({
    status: 0,
    ledger: { outcome: 'BALANCED', raw: 401, accepted: 400, ignored: 1 },
    verified: { MATCHES: 401, DIFFERS: 0 },
  });
});

describe('with its supervisor suspended', () => {
  beforeAll(async () => {
    // Suspending a supervisor makes its task publish.
    await changeSupervisor('suspend');
    await waitUntilHandedOff(pipeline.table, { minSegmentCount: DAYS.length + 1 });
    // The task would go on serving its own copies for up to a minute. If it has ended, Druid answers 404.
    await postToDruid(`${OVERLORD}/druid/indexer/v1/datasources/${pipeline.table}/shutdownAllTasks`, {}).catch(
      () => {},
    );
  });
  afterAll(() => changeSupervisor('resume'));

  test('a store with a segment that is not loaded is unverifiable', async () => {
    const interval = `${DAYS[1]}/${DAYS[2]}`;
    await setRules([{ type: 'loadByInterval', interval, tieredReplicants: {}, useDefaultTierForNull: false }]);
    await storedCountIs(301);
    await until(async () => (await ledgerNow()).reason?.includes('has not loaded'), "Druid's metadata to show it");
    expect(await audit()).toMatchObject({
      status: 3,
      ledger: { outcome: 'UNVERIFIABLE', reason: expect.stringContaining('has not loaded a segment') },
      interrupted: expect.stringContaining('has not loaded a segment'),
    });
    await setRules([]);
    await until(async () => (await ledgerNow()).outcome === 'BALANCED', 'the segment to be loaded again');
  });

  test('a dropped newest segment is named, also by a process that never saw it', async () => {
    // The blank line has no time of its own, so it lies in today's segment.
    const sinceRecording = '2023-03-01/2100-01-01';
    await markSegments('markUnused', sinceRecording);
    await storedCountIs(400);
    await until(async () => (await ledgerNow()).missing.length > 0, 'the freshness bound to pass');
    const { ledger } = await audit(FLAGS);
    expect(ledger).toMatchObject({ raw: 401, inTransit: 0, missing: [offsets(402, 402)] });
    expect(ledger.outcome).not.toBe('BALANCED');
    await markSegments('markUsed', sinceRecording);
    await storedCountIs(401);
  });

  test('a record that it has not read is no loss, and past the freshness bound makes the store unverifiable', async () => {
    await sendBlanks(1);
    const outcomes = new Set();
    await until(async () => {
      const { outcome, missing } = await ledgerNow();
      outcomes.add(outcome);
      return missing.length > 0;
    }, 'the freshness bound to pass');
    expect(outcomes).not.toContain('UNBALANCED');
    expect(await ledgerNow()).toMatchObject({ outcome: 'UNVERIFIABLE', raw: 402, missing: [offsets(404, 404)] });
  });
});

test('a dropped segment, a doubled batch and an altered value are each named, by offset', async () => {
  await markSegments('markUnused', `${DAYS[1]}/${DAYS[3]}`);
  await storedCountIs(202);

  // The second day stays lost. The third comes back with one value changed, and part of the first comes again.
  const enriched = (await readWithKcat(pipeline.topics.json)).map(({ payload }) => JSON.parse(payload));
  enriched[250].altitude = 12_345;
  const messages = [...enriched.slice(200, 300), ...enriched.slice(10, 20)].map((row) => ({
    value: JSON.stringify(row),
  }));
  await withProducer({}, (producer) => producer.send({ topic: pipeline.topics.json, messages }));
  await storedCountIs(312);

  expect(await settledAudit()).toMatchObject({
    status: 2,
    ledger: { outcome: 'UNBALANCED', raw: 402, missing: [offsets(100, 199)], doubled: [offsets(10, 19)] },
    altered: [
      { partition: 0, offset: 250, differences: ['altitude: the store has 12345, the raw record gives 30000'] },
    ],
  });
});

test('provenance outlives the raw records, which count as expired and not as lost', async () => {
  await expireBefore(pipeline.topics.raw, 350);
  expect(await settledAudit()).toMatchObject({ status: 0, ledger: { outcome: 'BALANCED', raw: 52, expired: 260 } });

  const { positions } = await api.query(`{
    positions(during: { from: "${DAYS[3]}T00:00:00Z", to: "${DAYS[3]}T01:00:00Z" }) {
      nodes { provenance { receptions { raw logPosition { offset } verify { outcome } } } }
    }
  }`);
  expect(positions.nodes.flatMap(({ provenance }) => provenance.receptions)).toEqual(
    linesOf(DAYS[3]).map((raw, at) => ({
      raw,
      logPosition: { offset: 300 + at },
      verify: { outcome: at < 50 ? 'RAW_EXPIRED' : 'MATCHES' },
    })),
  );
});

test('records that expired before the transform reached them are missing', async () => {
  await server.stop();
  await sendBlanks(5);
  await expireBefore(pipeline.topics.raw, 409);
  const lost = { status: 2, ledger: { outcome: 'UNBALANCED', missing: [offsets(405, 408)] } };
  expect(await audit(FLAGS)).toMatchObject(lost);

  server = await startServer(FLAGS);
  api = apiAt(server.url, { pipeline });
  await storedCountIs(313);
  expect(await settledAudit()).toMatchObject(lost);
});
