import { setTimeout as sleep } from 'node:timers/promises';
import { SERVICE_NAMES, start, stop } from '../../../cluster/services.js';
import { MINUTE_MS } from '../../../src/model/period.js';
import { apiAt } from '../../support/api.js';
import { OPERATOR_TOKEN, runCommand, startServer } from '../../support/contrail.js';
import { waitUntilHandedOff } from '../../support/druid.js';
import { kafkaPipeline, numberedEntries } from '../../support/kafka.js';
import { until } from '../../support/until.js';

const TIMEOUT_MS = 10 * MINUTE_MS;
const DRUID_SERVICES = ['coordinator', 'broker', 'historical', 'indexer'];
/** Half a minute after a server dies, Druid's errors stop and its answers are short. */
const DEAD_MS = MINUTE_MS;
const ASK_EVERY_MS = 500;
const HALF_COUNT = 2000;

/** The numbered lines of the past, counted in a roll-up and, since its ends cut a bucket, in the message table. */
const COUNTS = [
  { from: '2023-05-01T00:00:00Z', to: '2023-05-02T00:00:00Z' },
  { from: '2023-05-01T00:00:00Z', to: '2023-05-01T00:01:00Z' },
];

const pipeline = kafkaPipeline();
const heard = [];
const sent = [];
const socketErrors = [];
let server, api, socket;

const isReady = async () => (await fetch(`${server.url}/readyz`)).ok;
const eventually = (ask, what) => until(ask, what, TIMEOUT_MS / 2);

/** Each is a count, or the code of the error that came instead. */
function askCounts() {
  const query = 'query Count($during: TimeRange!) { traffic(during: $during) { messageCount } }';
  return Promise.all(
    COUNTS.map(async (during) => {
      const { data, errors } = await api.request(query, { during });
      return errors ? errors[0].extensions?.code : data.traffic[0].messageCount;
    }),
  );
}

/** Asks for the counts throughout `fault` and until they are back, and expects the right one or a coded error each time. */
async function expectNoWrongCount(fault) {
  const answers = new Set();
  let isOver = false;
  async function keepAsking() {
    for (; !isOver; await sleep(ASK_EVERY_MS)) for (const answer of await askCounts()) answers.add(answer);
  }
  async function recover() {
    await fault();
    await eventually(isReady, 'readiness');
    await eventually(async () => (await askCounts()).every((count) => count === 2 * HALF_COUNT), 'the counts');
  }
  await Promise.all([keepAsking(), recover().finally(() => (isOver = true))]);
  expect([2 * HALF_COUNT, 'UNAVAILABLE', 'TIMEOUT']).toEqual(expect.arrayContaining([...answers]));
  return answers;
}

function postLive(line) {
  const headers = { authorization: `Bearer ${OPERATOR_TOKEN}`, 'content-type': 'text/plain', ClientID: 'live' };
  return fetch(`${server.url}/ingest`, { method: 'POST', headers, body: `${line}\n` });
}

/** Sends one more line, and expects the subscriber to have had every line so far, once each. */
async function expectLiveData() {
  const altitudeFt = 10_000 + 25 * sent.length;
  sent.push(`MSG,5,1,1,AE0001,1,,,,,,${altitudeFt},,,,,,,0,,0,0`);
  expect((await postLive(sent.at(-1))).ok).toBe(true);
  await eventually(() => heard.includes(sent.at(-1)), 'the subscriber');
  await eventually(async () => {
    const { airspace } = await api.query('{ airspace { states { altitudeFt } } }');
    return airspace.states.some((state) => state.altitudeFt === altitudeFt);
  }, 'the live sky');
  expect(heard).toEqual(sent);
  expect(socketErrors).toEqual([]);
}

async function expectBalancedLedger() {
  const ledger = await eventually(async () => {
    const { ledger: found } = await api.query('{ ledger { outcome raw accepted inTransit } }');
    return found.outcome !== 'UNVERIFIABLE' && found.inTransit === 0 && found;
  }, 'the ledger');
  const count = 2 * HALF_COUNT + sent.length;
  expect(ledger).toMatchObject({ outcome: 'BALANCED', raw: count, accepted: count });
}

/** Suspending makes the tasks publish their segments, and the historical then takes them over. */
async function handOverToHistorical() {
  const supervise = async (action) =>
    expect((await runCommand(['supervisor', action, ...pipeline.flags])).status).toBe(0);
  await supervise('suspend');
  await waitUntilHandedOff(`${pipeline.table}%`, { timeoutMs: TIMEOUT_MS / 2 });
  await supervise('resume');
}

beforeAll(async () => {
  // Rows younger than the bound may be missing from a right answer, so it is kept below the time that Druid's errors last.
  server = await startServer([...pipeline.flags, '--freshness=10']);
  api = apiAt(server.url, { pipeline });
  const log = await pipeline.open();
  await log.append(numberedEntries(0, HALF_COUNT));
  await api.settled();
  await handOverToHistorical();
  await log.append(numberedEntries(HALF_COUNT, HALF_COUNT));
  await api.settled();

  socket = api.socket({ retryAttempts: 0 });
  let batchCount = 0;
  socket.subscribe(
    { query: 'subscription { messages(filter: { receiverIds: ["live"] }) { messages { raw } } }' },
    {
      next({ data, errors }) {
        batchCount++;
        if (errors) socketErrors.push(errors);
        else heard.push(...data.messages.messages.map(({ raw }) => raw));
      },
      error: (error) => socketErrors.push(error),
      complete() {},
    },
  );
  // The first batch, which can be empty, shows that the stream has fixed its start offsets.
  await until(() => batchCount > 0, 'the first batch');
}, TIMEOUT_MS);

afterEach(() => start(...SERVICE_NAMES), TIMEOUT_MS);

afterAll(async () => {
  await socket?.dispose();
  await Promise.all([server?.stop(), pipeline.close()]);
  await runCommand(['supervisor', 'terminate', '--yes', ...pipeline.flags]);
});

test.each(['indexer', 'historical'])(
  'while the %s is dead, every count is right or an error',
  async (service) => {
    const answers = await expectNoWrongCount(async () => {
      await stop(service, 'SIGKILL');
      await sleep(DEAD_MS);
      await start(service);
    });
    expect(answers).toContain('UNAVAILABLE');
  },
  TIMEOUT_MS,
);

test(
  'without Kafka, lines are refused and servers wait, and all goes on once it is back',
  async () => {
    let latecomer;
    await expectLiveData();
    await expectNoWrongCount(async () => {
      await stop('kafka');
      latecomer = await startServer([...pipeline.flags, '--no-ingest'], { ready: false });
      await eventually(async () => !(await isReady()), 'readiness to fail');
      expect((await postLive('MSG,8,1,1,AE0002,1,,,,,,,,,,,,,,,,0')).status).toBe(503);
      const { errors } = await api.request('mutation { pauseTransform { paused } }');
      expect(errors).toMatchObject([{ extensions: { code: 'UNAVAILABLE' } }]);
      await start('kafka');
      await eventually(
        async () => (await fetch(`${latecomer.url}/readyz`)).ok,
        'the server that started without Kafka',
      );
    }).finally(() => latecomer?.stop());
    await expectLiveData();
  },
  TIMEOUT_MS,
);

test(
  'without Druid, live data goes on, and once it is back the ledger balances',
  async () => {
    await expectNoWrongCount(async () => {
      await Promise.all(DRUID_SERVICES.map((service) => stop(service, 'SIGKILL')));
      expect(await askCounts()).toEqual(['UNAVAILABLE', 'UNAVAILABLE']);
      await expectLiveData();
      await start(...DRUID_SERVICES);
    });
    await expectLiveData();
    await expectBalancedLedger();
  },
  TIMEOUT_MS,
);
