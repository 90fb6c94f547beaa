import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { pino } from 'pino';
import { logDestination } from '../../ingest/delivery/log-destination.js';
import { Spool } from '../../ingest/feed/spool.js';
import { startFeed } from '../../ingest/feed/start-feed.js';
import { HOUR_MS } from '../../src/model/period.js';
import { receiverPort } from '../ingest/receiver-port.js';
import { apiAt } from '../support/api.js';
import { KAFKA, newPipeline, runCommand, scratchFolder, startCommand, startServer } from '../support/contrail.js';
import {
  HEADERS as ROOF,
  kafkaPipeline,
  kcat,
  numberedLines,
  rawRecords,
  readWithKcat,
  sortedNumbersOf,
  numbers,
} from '../support/kafka.js';
import { describeWithRecordings, recordingPath } from '../support/recordings.js';
import { until } from '../support/until.js';

test('import and feed write to Kafka what kcat would, and a repeated import writes nothing', async () => {
  const { kafkaFlags, topics } = newPipeline();
  const input = numberedLines(0, 2000).join('\n');
  const importing = () => runCommand(['import', '-', '--receiver=roof', '--timezone=UTC', ...kafkaFlags], { input });
  expect(await importing()).toMatchObject({ status: 0, stdout: expect.stringMatching(/accepted +2,000/) });
  expect(await importing()).toMatchObject({ status: 0, stdout: expect.stringMatching(/already stored +2,000/) });

  const receiver = await receiverPort();
  const feed = startCommand([
    'feed',
    `--from=127.0.0.1:${receiver.port}`,
    '--receiver=roof',
    `--data=${scratchFolder()}`,
    ...kafkaFlags,
  ]);
  try {
    (await receiver.connection()).write(`${numberedLines(2000, 100).join('\r\n')}\r\n`);
    await until(async () => (await readWithKcat(topics.raw)).length >= 2100);
    expect(await feed.stop()).toBe(0);
  } finally {
    await Promise.all([feed.stop('SIGKILL'), receiver.close()]);
  }

  const records = await readWithKcat(topics.raw);
  expect(sortedNumbersOf(records.map(({ payload }) => payload))).toEqual(numbers(0, 2100));
  expect(records.filter(({ key, payload, headers }) => key !== payload.split(',')[4] || headers[1] !== 'roof')).toEqual(
    [],
  );
});

test('overlapping imports into Kafka without Druid write each line once', async () => {
  const { kafkaFlags, topics } = newPipeline();
  for (const [first, count] of [
    [1000, 1000],
    [0, 1500],
    [1800, 1200],
    [500, 2000],
  ]) {
    const input = numberedLines(first, count).join('\n');
    const flags = ['--receiver=roof', '--timezone=UTC', ...kafkaFlags];
    expect(await runCommand(['import', '-', ...flags], { input })).toMatchObject({ status: 0, stderr: '' });
  }
  const records = await readWithKcat(topics.raw);
  expect(sortedNumbersOf(records.map(({ payload }) => payload))).toEqual(numbers(0, 3000));
});

test('a feed whose clock is ahead of Kafka’s says so, and loses and doubles nothing once it is set', async () => {
  const pipeline = kafkaPipeline();
  const log = await pipeline.open();
  const receiver = await receiverPort();
  let logged = '';
  let aheadMs = 3 * HOUR_MS;
  const logger = pino({}, { write: (text) => (logged += text) });
  const feed = startFeed({
    from: { host: '127.0.0.1', port: receiver.port, idleMs: HOUR_MS },
    send: ({ lines }) => logDestination(log, ROOF).send({ lines, origin: null }),
    spool: new Spool(scratchFolder(), 1e6, logger),
    clock: () => Date.now() + aheadMs,
    logger,
  });
  try {
    const socket = await receiver.connection();
    socket.write(`${numberedLines(0, 100).join('\n')}\n`);
    await until(() => logged.includes("Set this machine's clock"), 'the refusal');
    expect(await rawRecords(log)).toEqual([]);

    aheadMs = 0;
    socket.write(`${numberedLines(100, 100).join('\n')}\n`);
    await until(async () => (await rawRecords(log)).length >= 200, 'the lines');
    await feed.stop();
    expect(sortedNumbersOf((await rawRecords(log)).map(({ value }) => value))).toEqual(numbers(0, 200));
  } finally {
    await feed.stop();
    await Promise.all([receiver.close(), pipeline.close()]);
  }
});

describeWithRecordings('a recording from Japan, sent as receivers send', () => {
  const FILE = recordingPath('malcolmrobb-japan-2022.sbs');
  const HEADERS = { ClientID: 'japan', ClientTimezone: 'JST', ReceiverLat: '34.7', ReceiverLon: '135.7' };
  const during = { from: '2022-01-08T00:00:00Z', to: '2022-01-09T00:00:00Z' };
  const pipeline = newPipeline();
  let server, api;

  beforeAll(async () => {
    server = await startServer(pipeline.flags);
    api = apiAt(server.url, { pipeline });
    const script = `file=$1; shift; awk -F, '{print $5 "|" $0}' "$file" | kcat -P -K '|' "$@"`;
    const headerFlags = Object.entries(HEADERS).flatMap(([key, value]) => ['-H', `${key}=${value}`]);
    await promisify(execFile)('sh', ['-c', script, 'sh', FILE, '-b', KAFKA, '-t', pipeline.topics.raw, ...headerFlags]);
    await api.settled();
  });

  afterAll(async () => {
    await server?.stop();
    await runCommand(['supervisor', 'terminate', '--yes', ...pipeline.flags]);
  });

  test('comes back from Druid at its own date, with its heartbeats ignored', async () => {
    const answer = await api.query(
      `query ($during: TimeRange!) {
        traffic(during: $during) { messageCount aircraftCount positionCount }
        first: messages(during: $during, first: 1) { nodes { time timeSource } }
        ignored: messages(during: $during, filter: { status: IGNORED }) { nodes { raw } }
        receiver(id: "japan") { stats(during: $during) { rejectedCount } }
      }`,
      { during },
    );
    expect(answer.traffic).toEqual([{ messageCount: 30_778, aircraftCount: 21, positionCount: 4884 }]);
    expect(answer.first.nodes).toEqual([{ time: '2022-01-08T13:42:15.384Z', timeSource: 'DECLARED_ZONE' }]);
    expect(answer.ignored.nodes.map(({ raw }) => raw.split(',')[4])).toEqual(Array(18).fill('000000'));
    expect(answer.receiver.stats.rejectedCount).toBe(0);
  });

  test('gives for every position its raw line and headers, and the partition and offset at which kcat finds them', async () => {
    const positions = await api.allNodes(
      `query ($during: TimeRange!, $after: String) { positions(during: $during, after: $after) {
        pageInfo { hasNextPage endCursor }
        nodes { latitude provenance { receptions { raw headers { key value } logPosition { partition offset } } } }
      } }`,
      { during },
      (data) => data.positions,
    );
    const printed = await kcat(['-C', '-t', pipeline.topics.raw, '-e', '-q', '-f', '%p %o %s\n']);
    const inKafka = new Set(printed.split('\n'));
    const inFile = new Set(readFileSync(FILE, 'utf8').split('\n'));
    const untraced = positions.filter(({ latitude, provenance }) => {
      const [{ raw, headers, logPosition }] = provenance.receptions;
      const sameHeaders =
        JSON.stringify(headers.map(({ key, value }) => [key, value])) === JSON.stringify(Object.entries(HEADERS));
      const isThere = inFile.has(raw) && inKafka.has(`${logPosition.partition} ${logPosition.offset} ${raw}`);
      return !(sameHeaders && isThere && Number(raw.split(',')[14]) === latitude);
    });
    expect(positions.length).toBeGreaterThan(4800);
    expect(untraced.slice(0, 3)).toEqual([]);
  });
});
