import { ALL_TIME } from '../../src/store/fragments.js';
import { ALL_FIELDS, selectMessages } from '../../src/store/select-messages.js';
import { runCommand } from '../support/contrail.js';
import {
  createTopic,
  expectSameMessages,
  HEADERS,
  kafkaPipeline,
  numberedEntries,
  undisturbedMessages,
} from '../support/kafka.js';
import { backendOf } from '../support/settled.js';
import { until } from '../support/until.js';

const pipeline = kafkaPipeline();
const supervise = (...args) => runCommand(['supervisor', ...args, pipeline.table, ...pipeline.flags]);
let backend;

afterAll(async () => {
  await Promise.all([pipeline.close(), backend?.close()]);
  await supervise('terminate', '--yes');
});

test('no key, header or value stalls Druid, or comes back from it changed', async () => {
  const everyByte = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
  const withHeader = (key, value) => ({ headers: [...HEADERS, { key, value }] });
  const oddities = [
    { key: null, headers: [] },
    { key: everyByte, value: everyByte },
    { value: null },
    { value: Buffer.alloc(0) },
    { value: Buffer.alloc(500_000, everyByte) },
    withHeader('none', null),
    withHeader('ClientID', null),
    withHeader('ClientID', everyByte),
    withHeader('', Buffer.alloc(1_000_000, everyByte)),
    {},
  ];
  await createTopic(pipeline.topics.raw, 1);
  const log = await pipeline.openTransforming();
  await log.append(numberedEntries(0, oddities.length).map((entry, index) => ({ ...entry, ...oddities[index] })));
  await until(() => log.problems().length === 0, 'the topics');
  expect(await supervise('apply')).toMatchObject({ status: 0 });

  backend = await backendOf(pipeline.flags);
  const selection = { fields: ALL_FIELDS, period: ALL_TIME, unguarded: true };
  const stored = await until(async () => {
    const messages = await selectMessages(backend.store.reader(), selection);
    return messages.length >= oddities.length && messages.sort((a, b) => a.offset - b.offset);
  }, 'Druid to store them all');
  expectSameMessages(stored, await undisturbedMessages(log));
});
