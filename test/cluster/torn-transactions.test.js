import kafkajs from 'kafkajs';
import { Session } from '../../src/log/kafka/client/session.js';
import { Topic } from '../../src/log/kafka/client/topic.js';
import { TransactionalWriter } from '../../src/log/kafka/transform/transactional-writer.js';
import { encodeEnriched } from '../../src/log/enriched-record.js';
import { encodeVerdict } from '../../src/log/kafka/transform/encode-verdict.js';
import { KAFKA } from '../support/contrail.js';
import {
  createTopic,
  enrichedMessages,
  expectSameMessages,
  expireBefore,
  kafkaPipeline,
  kcat,
  numberedEntries,
  numbers,
  readWithKcat,
  transformed,
  undisturbedMessages,
  withAdmin,
} from '../support/kafka.js';
import { until } from '../support/until.js';

/** Without that check the broker takes records for a transaction that it does not know, and so never ends it. */
function verifyTransactions(value) {
  const configEntries = [{ name: 'transaction.partition.verification.enable', value: String(value) }];
  return withAdmin((admin) =>
    admin.alterConfigs({ resources: [{ type: kafkajs.ConfigResourceTypes.BROKER, name: '1', configEntries }] }),
  );
}

beforeAll(() => verifyTransactions(false));
afterAll(() => verifyTransactions(true));

let pipeline, log, session;
beforeEach(async () => {
  const [host, port] = KAFKA.split(':');
  session = new Session({ brokers: [{ host, port: Number(port) }], tls: null, sasl: null });
  pipeline = kafkaPipeline();
  await createTopic(pipeline.topics.raw, 1);
  log = await pipeline.open();
});
afterEach(() => {
  session.close();
  return pipeline.close();
});

async function transformAndStop(count) {
  const first = await pipeline.openTransforming();
  await log.append(numberedEntries(0, count));
  await transformed(log);
  await until(async () => (await log.control.list('transform/memory/')).length > 0, 'a saved memory');
  await first.close();
}

/** Leaves each output with the messages' results `committed`, `open` or `absent`, and commits the offset if given. */
async function tear(messages, { offset, ...fates }) {
  const route = { groupId: `contrail-transform-${pipeline.topics.json}`, partition: 0 };
  for (const role of ['raw', 'json', 'quality']) route[role] = await Topic.describe(session, pipeline.topics[role]);
  const writer = await TransactionalWriter.open(session, route);
  const rolesThatAre = (fate) => Object.keys(fates).filter((role) => fates[role] === fate);
  const add = (role) => {
    for (const message of messages.filter(({ failedChecks }) => role === 'json' || failedChecks)) {
      const value = role === 'json' ? encodeEnriched(message) : encodeVerdict(message);
      writer[role].add(Date.now(), { key: null, headers: [] }, value);
    }
  };
  rolesThatAre('committed').forEach(add);
  if (offset !== undefined) await writer.commit(offset);
  for (const role of rolesThatAre('open')) {
    add(role);
    const [batch] = writer[role].seal({ ...writer.producer, sequence: 0 });
    await until(() => route[role].produce(session, 0, batch, writer.producer.transactionalId).then(() => true));
  }
}

async function expectEachOnce(expected) {
  await transformed(log);
  expectSameMessages(await enrichedMessages(log, expected.length), expected);
  const failed = expected.filter(({ failedChecks }) => failedChecks).map(({ raw }) => raw);
  const verdicts = await until(async () => {
    const records = await readWithKcat(pipeline.topics.quality);
    return records.length >= failed.length && records;
  });
  expect(failed.length).toBeGreaterThan(3);
  expect(verdicts.map(({ payload }) => JSON.parse(payload).raw)).toEqual(failed);
}

test.each([
  { start: 200, json: 'open', quality: 'open', offset: 200 },
  { start: 200, json: 'open', quality: 'absent', offset: 200 },
  { start: 200, json: 'absent', quality: 'open', offset: 200 },
  { start: 200, json: 'committed', quality: 'committed', offset: 200 },
  { start: 200, json: 'committed', quality: 'absent', offset: 400 },
  { start: 200, json: 'absent', quality: 'committed', offset: 400 },
  { start: 0, json: 'open', quality: 'absent' },
  { start: 0, json: 'absent', quality: 'absent', offset: 400 },
])('each result is written once after a transaction that was left as %j', async ({ start, ...fates }) => {
  await transformAndStop(start);
  await log.append(numberedEntries(start, 600 - start));
  const expected = await undisturbedMessages(log);
  await tear(expected.slice(start, 400), fates);

  await pipeline.openTransforming();
  await expectEachOnce(expected);
});

test('a replay that retention has cut adds no verdict that the first run did not give', async () => {
  await transformAndStop(0);
  await log.append(numberedEntries(0, 600));
  const expected = await undisturbedMessages(log);
  await tear(expected.slice(0, 380), { json: 'committed', quality: 'committed', offset: 380 });
  // The line at 290 jumps, and is then the first that the replay sees of its aircraft.
  await expireBefore(pipeline.topics.raw, 290);

  await pipeline.openTransforming();
  await transformed(log);
  const messages = await enrichedMessages(log, 600);
  await expectEachOnce(messages);
});

describe('after 200 lines', () => {
  beforeEach(() => transformAndStop(200));

  async function nextMessages(count) {
    await log.append(numberedEntries(200, count));
    return undisturbedMessages(log);
  }

  test('records that were left open are delivered although no line follows them', async () => {
    const expected = await nextMessages(200);
    await tear(expected.slice(200), { json: 'open', quality: 'open', offset: 400 });

    await pipeline.openTransforming();
    await expectEachOnce(expected);
  });

  test('a stray record at the end of an output does not hide the results before it', async () => {
    const expected = await nextMessages(400);
    await tear(expected.slice(200, 400), { json: 'committed', quality: 'committed', offset: 200 });
    await kcat(['-P', '-t', pipeline.topics.json], 'not ours\n');

    await pipeline.openTransforming();
    await expectEachOnce(expected);
  });

  test('results that have expired are not written again', async () => {
    const expected = await nextMessages(400);
    await tear(expected.slice(200, 400), { json: 'committed', quality: 'committed', offset: 400 });
    await until(async () => (await readWithKcat(pipeline.topics.json)).length === 400);
    await expireBefore(pipeline.topics.json, -1);

    await pipeline.openTransforming();
    await transformed(log);
    expectSameMessages(await enrichedMessages(log, 200), expected.slice(400));
  });

  test.each([
    ['before', 200],
    ['after', 400],
  ])('lines that take lost raw offsets are transformed, if they come %s the transform starts', async (when, offset) => {
    const [sample] = await undisturbedMessages(log);
    const lost = numbers(200, 200).map((at) => ({ ...sample, offset: at, recordedAtMs: 1 }));
    await tear(lost, { json: 'committed', offset });

    if (when === 'before') await log.append(numberedEntries(200, 200));
    await pipeline.openTransforming();
    if (when === 'after') {
      await until(async () => (await log.control.list('transform/lost/')).length > 0, 'the loss to be noticed');
      await transformed(log);
      await log.append(numberedEntries(200, 200));
    }
    const messages = (await enrichedMessages(log, 600)).filter(({ recordedAtMs }) => recordedAtMs !== 1);
    expectSameMessages(messages, await undisturbedMessages(log));
  });
});
