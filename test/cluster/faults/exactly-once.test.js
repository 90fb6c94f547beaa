import { restart, SERVICE_NAMES, start } from '../../../cluster/services.js';
import { MINUTE_MS } from '../../../src/model/period.js';
import { ALL_FIELDS, selectMessages } from '../../../src/store/select-messages.js';
import { runCommand, startCommand } from '../../support/contrail.js';
import {
  enrichedMessages,
  expectSameMessages,
  kafkaPipeline,
  numberedEntries,
  numbers,
  readWithKcat,
  sortedNumbersOf,
  undisturbedMessages,
} from '../../support/kafka.js';
import { backendOf, settled } from '../../support/settled.js';
import { until } from '../../support/until.js';

const KILL_COUNT = 10;
const LINE_COUNT = 200_000;
/** One burst for each kill, and one for each of the two restarts. */
const BURST_LINES = Math.ceil(LINE_COUNT / (KILL_COUNT + 2));
const APPEND_LINES = 2000;
const TIMEOUT_MS = 15 * MINUTE_MS;

const pipeline = kafkaPipeline();
const startTransform = () => startCommand(['transform', ...pipeline.kafkaFlags]);
let transforms = [];
let log, backend;
let sentCount = 0;

beforeAll(async () => {
  log = await pipeline.open();
  backend = await backendOf(pipeline.flags);
  transforms = [startTransform(), startTransform()];
  await until(() => log.problems().length === 0, 'the topics');
  expect(await runCommand(['supervisor', 'apply', ...pipeline.flags])).toMatchObject({ status: 0 });
});

afterAll(async () => {
  await Promise.all([...transforms.map((transform) => transform.stop('SIGKILL')), backend.close(), pipeline.close()]);
  await start(...SERVICE_NAMES);
  await runCommand(['supervisor', 'terminate', '--yes', ...pipeline.flags]);
}, TIMEOUT_MS);

/** As an import does it: each piece again and again until it is acknowledged. */
async function sendBurst() {
  for (const end = Math.min(sentCount + BURST_LINES, LINE_COUNT); sentCount < end;) {
    const entries = numberedEntries(sentCount, Math.min(APPEND_LINES, end - sentCount));
    await until(() => log.append(entries, { source: 'numbered', firstSequence: sentCount }), 'Kafka', TIMEOUT_MS);
    sentCount += entries.length;
  }
}

async function transformedCount() {
  const { partitions } = await until(() => log.extent());
  return partitions.reduce((sum, { transformedOffset }) => sum + transformedOffset, 0);
}

/** Strikes as soon as the transform has committed the first of a burst, and so is busy with the rest. */
async function duringBurst(strike) {
  const before = sentCount;
  const struck = until(async () => (await transformedCount()) > before, 'the transform').then(strike);
  await Promise.all([sendBurst(), struck]);
}

async function killTransform(index) {
  await until(() => transforms[index].stderr.includes('Transforming a partition'), 'a rebalance');
  await duringBurst(async () => {
    await transforms[index].stop('SIGKILL');
    transforms[index] = startTransform();
  });
}

async function storedMessages(expected) {
  const messages = [];
  const lastMs = expected.reduce((most, { timeMs }) => Math.max(most, timeMs), 0);
  const firstMs = expected.reduce((least, { timeMs }) => Math.min(least, timeMs), lastMs);
  for (let fromMs = firstMs; fromMs <= lastMs; fromMs += 2 * MINUTE_MS) {
    const selection = { fields: ALL_FIELDS, period: { fromMs, toMs: fromMs + 2 * MINUTE_MS } };
    messages.push(...(await until(() => selectMessages(backend.store.reader(), selection), 'Druid')));
  }
  return messages.sort((a, b) => a.partition - b.partition || a.offset - b.offset);
}

test(
  'killed transforms and restarts of the broker and the indexer leave each line in Druid once, as if undisturbed',
  async () => {
    for (let kill = 0; kill < KILL_COUNT; kill++) {
      await killTransform(kill % 2);
      if (kill === 2) await duringBurst(() => restart('kafka'));
      if (kill === 4) await duringBurst(() => restart('indexer', 'SIGKILL'));
    }
    await settled(pipeline);

    const expected = await undisturbedMessages(log);
    expect(sortedNumbersOf(expected.map(({ raw }) => raw))).toEqual(numbers(0, LINE_COUNT));
    expectSameMessages(await enrichedMessages(log, LINE_COUNT), expected);
    expectSameMessages(await storedMessages(expected), expected);

    const failed = expected.filter(({ failedChecks }) => failedChecks).map(({ raw }) => raw);
    // A transaction's marker can reach the quality topic after the enriched one.
    const qualityRecords = await until(async () => {
      const records = await readWithKcat(pipeline.topics.quality);
      return records.length >= failed.length && records;
    }, 'the quality records');
    const verdicts = qualityRecords.map(({ payload }) => JSON.parse(payload).raw);
    expect(failed.length).toBeGreaterThan(0);
    expect(sortedNumbersOf(verdicts)).toEqual(sortedNumbersOf(failed));
  },
  TIMEOUT_MS,
);
