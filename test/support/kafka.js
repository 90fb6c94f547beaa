import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { ConfigResourceTypes, Kafka, logLevel, Partitioners } from 'kafkajs';
import { pino } from 'pino';
import { rawEntry, receiverHeaders } from '../../ingest/raw-entry.js';
import { openTransformer } from '../../ingest/transform/open-transformer.js';
import { openKafkaLog } from '../../src/cli/kafka-settings.js';
import { KAFKA, newPipeline } from './contrail.js';
import { until } from './until.js';

/** kafkajs as it comes, to check our own encoding and decoding against. */
export const stockKafka = createStockKafka([KAFKA]);

export function createStockKafka(brokers) {
  return new Kafka({ brokers, logLevel: logLevel.NOTHING, connectionTimeout: 20_000, retry: { retries: 100 } });
}

export const HEADERS = receiverHeaders({ id: 'roof', timezone: 'UTC', location: { latitude: 50, longitude: 4 } });

export async function withAdmin(work, kafka = stockKafka) {
  const admin = kafka.admin();
  await admin.connect();
  try {
    return await work(admin);
  } finally {
    await admin.disconnect();
  }
}

export async function readTopicConfig(topic, name, kafka = stockKafka) {
  const resources = [{ type: ConfigResourceTypes.TOPIC, name: topic, configNames: [name] }];
  const described = await withAdmin((admin) => admin.describeConfigs({ resources }), kafka);
  return described.resources[0].configEntries[0].configValue;
}

export async function withProducer(options, work) {
  const producer = stockKafka.producer({ createPartitioner: Partitioners.DefaultPartitioner, ...options });
  await producer.connect();
  try {
    return await work(producer);
  } finally {
    await producer.disconnect();
  }
}

/** Resolves once the broker serves each of its partitions. */
export async function createTopic(topic, numPartitions, configEntries = []) {
  await withAdmin(async (admin) => {
    await admin.createTopics({
      topics: [{ topic, numPartitions, configEntries }],
      waitForLeaders: false,
      timeout: 25_000,
    });
    // kafkajs can throw a TypeError while the topic's metadata is incomplete, and `until` does not retry those.
    const fetchOffsets = () =>
      admin.fetchTopicOffsets(topic).catch((cause) => Promise.reject(new Error(cause.message, { cause })));
    await until(fetchOffsets, `the offsets of ${topic}`);
  });
}

export async function recreateTopic(topic, numPartitions, configEntries) {
  await withAdmin(async (admin) => {
    await admin.deleteTopics({ topics: [topic], timeout: 25_000 });
    await until(async () => !(await admin.listTopics()).includes(topic));
  });
  await createTopic(topic, numPartitions, configEntries);
}

/** Runs kcat, and returns what it prints. */
export async function kcat(args, input = '', brokers = KAFKA) {
  const running = promisify(execFile)('kcat', ['-b', brokers, ...args], { maxBuffer: 2 ** 29 });
  running.child.stdin.on('error', () => {}).end(input);
  return (await running).stdout;
}

/** The committed records of a topic, as kcat reads them. */
export async function readWithKcat(topic) {
  const lines = (await kcat(['-C', '-t', topic, '-e', '-q', '-J'])).split('\n');
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}

/** Topics of a test's own. `open` gives a log on them, as another process would have; `close` closes them all. */
export function kafkaPipeline(pipeline = newPipeline()) {
  const names = Object.entries(pipeline.topics).map(([role, topic]) => [`${role}Topic`, topic]);
  const logs = [];
  const logged = [];
  const logger = pino({ level: 'debug' }, { write: (line) => logged.push(JSON.parse(line)) });
  return {
    ...pipeline,
    logged,
    async open(settings) {
      logs.push(await openKafkaLog({ kafka: [KAFKA], ...Object.fromEntries(names), ...settings }, logger));
      return logs.at(-1);
    },
    async openTransforming(open = openTransformer) {
      const log = await this.open();
      await log.startTransform(open);
      return log;
    },
    close: () => Promise.all(logs.map((log) => log.close())),
  };
}

const FIRST_LINE_MS = Date.UTC(2023, 4, 1);
const AIRCRAFT_COUNT = 40;

/** Position lines of forty aircraft, numbered in the session id. One in 97 jumps, so results depend on the memory. */
export function numberedLines(first, count) {
  return Array.from({ length: count }, (_, index) => {
    const number = first + index;
    const address = (0xc00000 + (number % AIRCRAFT_COUNT)).toString(16).toUpperCase();
    const [date, time] = new Date(FIRST_LINE_MS + number * 10).toISOString().slice(0, -1).split('T');
    const stamp = `${date.replaceAll('-', '/')},${time}`;
    const latitude = (50 + number / 200_000 + (number % 97 === 96 ? 9 : 0)).toFixed(5);
    return `MSG,3,${number},1,${address},1,${stamp},${stamp},,30000,,,${latitude},4.50000,,,0,0,0,0`;
  });
}

export const numberOf = (line) => Number(String(line).split(',')[2]);

export const numbers = (first, count) => Array.from({ length: count }, (_, index) => first + index);

export const sortedNumbersOf = (lines) => lines.map(numberOf).sort((a, b) => a - b);

export function numberedEntries(first, count, timestampMs = Date.now()) {
  return numberedLines(first, count).map((line) => rawEntry(line, HEADERS, timestampMs));
}

/** Everything in the raw topic, by partition and offset. */
export async function rawRecords(log) {
  const all = [];
  for (const { partition } of (await log.extent()).partitions) {
    for await (const records of log.readRaw(partition, 0, Infinity)) all.push(...records);
  }
  return all;
}

/** Waits until the transform has committed all of the raw topic. */
export function transformed(log) {
  const isDone = async () => (await log.extent()).partitions.every((part) => part.transformedOffset === part.endOffset);
  return until(isDone, 'the transform to catch up');
}

/** What the enriched topic holds from `start` on, and the cursor at its end. */
export async function readTail(log, start = { sinceMs: 0 }) {
  const messages = [];
  for await (const batch of log.tail(start, AbortSignal.timeout(100_000))) {
    messages.push(...batch.messages);
    if (batch.caughtUp) return { messages, cursor: batch.cursor };
  }
  throw new Error('The tail never caught up');
}

/** Waits until the enriched topic holds at least `count` messages, and returns them by raw partition and offset. */
export function enrichedMessages(log, count) {
  return until(async () => {
    const { messages } = await readTail(log);
    return messages.length >= count && messages.sort((a, b) => a.partition - b.partition || a.offset - b.offset);
  }, `${count} enriched messages`);
}

/** What one transform that is never disturbed makes of the raw topic. */
export async function undisturbedMessages(log) {
  const transformers = [];
  return (await rawRecords(log)).map((record) =>
    (transformers[record.partition] ??= openTransformer(null)).apply(record),
  );
}

/** Compares as text, and names the first difference only: a diff of thousands of messages helps nobody. */
export function expectSameMessages(actual, expected) {
  const keys = Object.keys(expected[0]).filter((key) => key !== 'processedAtMs');
  const textOf = (message) => message && JSON.stringify(message, keys);
  const differing = expected.findIndex((message, index) => textOf(message) !== textOf(actual[index]));
  expect(textOf(actual[differing])).toBe(textOf(expected[differing]));
  expect(actual.length).toBe(expected.length);
}

/** Does to partition 0 what retention would. */
export function expireBefore(topic, offset) {
  return withAdmin(async (admin) => {
    // kafkajs cannot delete from a topic that it has not yet looked up.
    await admin.fetchTopicOffsets(topic);
    await admin.deleteTopicRecords({ topic, partitions: [{ partition: 0, offset: String(offset) }] });
  });
}
