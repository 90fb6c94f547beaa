import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { AclOperationTypes, AclPermissionTypes, AclResourceTypes, ResourcePatternTypes } from 'kafkajs';
import { REPLICATED_KAFKA_BROKERS as BROKERS } from '../../../cluster/addresses.js';
import { pidOf, REPLICATED_KAFKA_NAMES, start, stop } from '../../../cluster/services.js';
import { liveLine } from '../../../ingest/delivery/batch.js';
import { encodeBatch, NDJSON_TYPE } from '../../../ingest/delivery/ndjson.js';
import { openTransformer } from '../../../ingest/transform/open-transformer.js';
import { OPERATOR_TOKEN, scratchFolder, startCommand, startServer } from '../../support/contrail.js';
import {
  createStockKafka,
  kafkaPipeline,
  kcat,
  numberedEntries,
  numberedLines,
  numberOf,
  numbers,
  readTopicConfig,
  sortedNumbersOf,
  withAdmin,
} from '../../support/kafka.js';
import { until } from '../../support/until.js';

const kafka = createStockKafka(BROKERS.split(','));
/** Each broker holds only two of the three partitions, as in any larger cluster. The first replica leads. */
const TWO_REPLICAS = [
  [1, 2],
  [2, 3],
  [3, 1],
];
/** The last partition is offline while broker 3 is down. */
const ONE_REPLICA = [[1], [2], [3]];
const CHUNK_LINES = 100;
const CHUNK_INTERVAL_MS = 100;
/** Each sender numbers its lines from a multiple of this. */
const SENDER_RANGE = 1_000_000;

let startedNames, pipeline, cleanup;
beforeAll(async () => {
  startedNames = REPLICATED_KAFKA_NAMES.filter((name) => pidOf(name) === null);
  await start(...REPLICATED_KAFKA_NAMES);
});
afterAll(() => Promise.all(startedNames.map((name) => stop(name, 'SIGKILL'))));

beforeEach(async () => {
  pipeline = kafkaPipeline();
  cleanup = [];
  await start(...REPLICATED_KAFKA_NAMES);
  await until(async () => {
    const { brokers, topics } = await readMetadata();
    const partitions = topics.flatMap((topic) => topic.partitions);
    return brokers.length === 3 && partitions.every(({ replicas, isrs }) => isrs.length === replicas.length);
  }, 'all replicas to be in sync');
});
afterEach(async () => {
  for (const step of cleanup.toReversed()) await step();
  await pipeline.close();
});

const openLog = (settings) => pipeline.open({ kafka: BROKERS.split(','), ...settings });
const getKafkaFlags = () => pipeline.kafkaFlags.with(1, BROKERS);

async function readMetadata(...args) {
  return JSON.parse(await kcat(['-L', '-J', ...args], '', BROKERS));
}

async function readPartitions(role) {
  const { topics } = await readMetadata('-t', pipeline.topics[role]);
  return topics[0].partitions.toSorted((a, b) => a.partition - b.partition);
}

/** `assignments` has the replicas of each partition, by topic role. */
async function createTopics(assignments) {
  const topics = Object.entries(assignments).map(([role, partitions]) => ({
    topic: pipeline.topics[role],
    replicaAssignment: partitions.map((replicas, partition) => ({ partition, replicas })),
    configEntries: Object.entries({
      'min.insync.replicas': '1',
      'message.timestamp.type': role === 'raw' ? 'CreateTime' : 'LogAppendTime',
      'cleanup.policy': role === 'control' ? 'compact' : 'delete',
    }).map(([name, value]) => ({ name, value })),
  }));
  await withAdmin((admin) => admin.createTopics({ topics, waitForLeaders: false, timeout: 25_000 }), kafka);
}

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  cleanup.push(() => void server.close());
  return `127.0.0.1:${server.address().port}`;
}

/** An SBS port. `write` waits for its client. */
async function startDecoder() {
  const server = createServer();
  server.on('connection', (socket) => socket.on('error', () => {}));
  const connected = once(server, 'connection').then(([socket]) => socket);
  return { address: await listen(server), write: async (lines) => (await connected).write(`${lines.join('\n')}\n`) };
}

function startFeed(decoder, dataDirectory) {
  const flags = ['--from', decoder.address, '--receiver', 'feed', '--data', dataDirectory];
  const feed = startCommand(['feed', ...flags, ...getKafkaFlags()]);
  cleanup.push(() => feed.stop('SIGKILL'));
  return feed;
}

/** Sends numbered lines through `feed --kafka`, `serve --from` and both forms of POST /ingest, until `finish`. */
async function startSenders() {
  const [feedDecoder, serveDecoder] = [await startDecoder(), await startDecoder()];
  startFeed(feedDecoder, scratchFolder());
  const unavailableDruid = await listen(createHttpServer((_, response) => response.writeHead(503).end()));
  const serveFlags = ['--from', serveDecoder.address, '--receiver', 'serve', '--druid', `http://${unavailableDruid}`];
  const server = await startServer([...serveFlags, ...getKafkaFlags()], { ready: false });
  cleanup.push(() => server.stop('SIGKILL'));

  const failureCounts = { numbered: 0, plain: 0 };
  const post = (receiver, contentType, body) =>
    until(async () => {
      const headers = { authorization: `Bearer ${OPERATOR_TOKEN}`, 'content-type': contentType, ClientID: receiver };
      const response = await fetch(`${server.url}/ingest`, { method: 'POST', headers, body });
      const text = await response.text();
      if (response.ok) return true;
      failureCounts[receiver]++;
      throw new Error(text);
    }, `POST /ingest of the ${receiver} lines`);
  const sendFunctions = {
    feed: feedDecoder.write,
    serve: serveDecoder.write,
    numbered(lines, firstSequence) {
      const batch = lines.map((line) => liveLine(Buffer.from(line), Date.now()));
      return post('numbered', NDJSON_TYPE, encodeBatch({ lines: batch, origin: { source: 'a', firstSequence } }));
    },
    plain: (lines) => post('plain', 'text/plain', lines.join('\n')),
  };

  const names = Object.keys(sendFunctions);
  const sentCounts = Object.fromEntries(names.map((name) => [name, 0]));
  let isSending = true;
  cleanup.push(() => void (isSending = false));
  const sending = Promise.allSettled(
    names.map(async (name, index) => {
      for (; isSending; await sleep(CHUNK_INTERVAL_MS)) {
        const lines = numberedLines(index * SENDER_RANGE + sentCounts[name], CHUNK_LINES);
        await sendFunctions[name](lines, sentCounts[name]);
        sentCounts[name] += CHUNK_LINES;
      }
    }),
  );

  /** For each sender, the count of lines that the topic lacks, and of records that repeat a line. */
  async function countErrors(role) {
    const values = (await kcat(['-C', '-t', pipeline.topics[role], '-e', '-q'], '', BROKERS)).split('\n').slice(0, -1);
    const lineNumbers = values.map((value) => numberOf(role === 'raw' ? value : JSON.parse(value).raw));
    return names.map((name, index) => {
      const own = lineNumbers.filter((number) => Math.floor(number / SENDER_RANGE) === index);
      const distinctCount = new Set(own).size;
      return { name, missingCount: sentCounts[name] - distinctCount, duplicateCount: own.length - distinctCount };
    });
  }

  await until(
    async () => (await countErrors('json')).every(({ name, missingCount }) => missingCount < sentCounts[name] - 500),
    'lines of every sender to be transformed',
  );
  return {
    failureCounts,
    async finishAndExpectExactlyOnce() {
      isSending = false;
      expect((await sending).filter(({ status }) => status === 'rejected')).toEqual([]);
      for (const role of ['raw', 'json']) {
        const errorCounts = await until(async () => {
          const counts = await countErrors(role);
          return counts.every(({ missingCount }) => missingCount === 0) && counts;
        }, `all lines in the ${role} topic`);
        expect(errorCounts).toEqual(names.map((name) => ({ name, missingCount: 0, duplicateCount: 0 })));
      }
    },
  };
}

describe('a new topic', () => {
  async function readReplication() {
    const minInsyncReplicas = await readTopicConfig(pipeline.topics.raw, 'min.insync.replicas', kafka);
    return [(await readPartitions('raw'))[0].replicas.length, Number(minInsyncReplicas)];
  }

  test('has the replication of the flags', async () => {
    await (await openLog({ replicationFactor: 2, minInsyncReplicas: 1 })).append(numberedEntries(0, 40));
    expect(await until(readReplication)).toEqual([2, 1]);
  });

  test("has the cluster's default replication, also while a broker is down", async () => {
    await stop('kafka-3');
    await until(async () => (await readMetadata()).brokers.length === 2, 'the broker to be fenced');
    await (await openLog()).append(numberedEntries(0, 40));
    expect(await until(readReplication)).toEqual([3, 2]);
  });
});

test('an existing topic without replicas is named at start', async () => {
  await createTopics({ raw: ONE_REPLICA });
  (await openLog()).problems();
  const findWarning = () => pipeline.logged.find(({ msg }) => msg.includes('replication factor'));
  expect((await until(findWarning)).msg).toContain(`Topic ${pipeline.topics.raw} has a replication factor of 1`);
});

test('a feed needs only the Write permission on the raw topic, and a denied operation is named', async () => {
  await createTopics({ raw: TWO_REPLICAS });
  const acl = {
    resourceType: AclResourceTypes.TOPIC,
    resourceName: pipeline.name,
    resourcePatternType: ResourcePatternTypes.PREFIXED,
    principal: 'User:ANONYMOUS',
    host: '*',
    operation: AclOperationTypes.WRITE,
    permissionType: AclPermissionTypes.ALLOW,
  };
  await withAdmin((admin) => admin.createAcls({ acl: [acl] }), kafka);
  const log = await openLog();
  for (const partition of [0, 1, 2]) {
    await until(() =>
      expect(Array.fromAsync(log.readRaw(partition, 0, 1)))
        .rejects.toThrow(`Kafka denied Read on topic ${pipeline.topics.raw}`)
        .then(() => true),
    );
  }
  const origin = { source: 'feed', firstSequence: 0, journal: { read: () => null, write() {} } };
  expect((await log.append(numberedEntries(0, 40), origin)).storedCount).toBe(40);
});

test('a feed that is killed with a partly stored batch in its spool stores nothing twice after a restart', async () => {
  await createTopics({ raw: ONE_REPLICA });
  const dataDirectory = scratchFolder();
  const decoder = await startDecoder();
  const feed = startFeed(decoder, dataDirectory);
  const readLines = async (...args) =>
    (await kcat(['-C', '-t', pipeline.topics.raw, '-e', '-q', ...args], '', BROKERS)).split('\n').slice(0, -1);
  await decoder.write(numberedLines(0, 200));
  await until(async () => (await readLines()).length === 200, 'the first lines');

  await stop('kafka-3');
  await decoder.write(numberedLines(200, 200));
  const isSpooled = () => readdirSync(dataDirectory, { recursive: true }).some((path) => path.endsWith('.ndjson.gz'));
  await until(async () => isSpooled() && (await readLines('-p', '0')).some((line) => numberOf(line) >= 200));
  await feed.stop('SIGKILL');

  await start('kafka-3');
  startFeed(decoder, dataDirectory);
  await until(() => !isSpooled(), 'the spool to be sent');
  expect(sortedNumbersOf(await readLines())).toEqual(numbers(0, 400));
});

describe('every sender stores each line exactly once', () => {
  test('when a leader is killed', async () => {
    await createTopics({ raw: TWO_REPLICAS, control: [[1, 2]] });
    const senders = await startSenders();
    await stop('kafka-3', 'SIGKILL');
    await until(async () => [1, 2].includes((await readPartitions('raw'))[2].leader), 'a new leader');
    await senders.finishAndExpectExactlyOnce();
  });

  test('when a partition is offline', async () => {
    await createTopics({ raw: ONE_REPLICA, control: [[3, 1]] });
    const senders = await startSenders();
    await stop('kafka-3', 'SIGKILL');
    await until(async () => (await readPartitions('raw'))[2].leader === -1, 'the partition to be offline');
    await start('kafka-3');
    await senders.finishAndExpectExactlyOnce();
  });

  test('when a produce request times out after the leader has appended it', async () => {
    await createTopics({ raw: [[1, 3]], control: [[2]] });
    const senders = await startSenders();
    // Without the controller, the paused follower stays in the in-sync set and holds the high watermark back.
    const pausedPids = ['kafka-controller', 'kafka-3'].map(pidOf);
    const resume = () => pausedPids.splice(0).forEach((pid) => process.kill(pid, 'SIGCONT'));
    cleanup.push(resume);
    const { numbered } = senders.failureCounts;
    for (const pid of pausedPids) process.kill(pid, 'SIGSTOP');
    await until(() => senders.failureCounts.numbered >= numbered + 2, 'a request and its retry to fail');
    resume();
    await senders.finishAndExpectExactlyOnce();
  });
});

test('while a leader is dead the tail delivers the other partitions, and then resumes without a gap', async () => {
  await createTopics({ raw: [[1], [2], [1]], json: ONE_REPLICA, quality: [[1], [2], [1]], control: [[1]] });
  const log = await openLog();
  await log.startTransform(openTransformer);
  const received = [];
  const following = (async () => {
    for await (const { messages } of log.tail({ sinceMs: 0 }, new AbortController().signal)) received.push(...messages);
  })();
  await log.append(numberedEntries(0, 400));
  await until(() => received.length === 400, 'the first messages');
  const onlineCount = received.filter(({ partition }) => partition !== 2).length;

  await stop('kafka-3', 'SIGKILL');
  await until(async () => (await readPartitions('json'))[2].leader === -1, 'the partition to be offline');
  await log.append(numberedEntries(400, 400));
  await until(() => received.length === 400 + onlineCount, 'the messages of the online partitions', 60_000);

  await start('kafka-3');
  await until(() => received.length >= 800, 'the messages of the recovered partition');
  await log.close();
  await following;
  expect(sortedNumbersOf(received.map(({ raw }) => raw))).toEqual(numbers(0, 800));
});
