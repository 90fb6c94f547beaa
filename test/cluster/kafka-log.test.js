import { CompressionTypes } from 'kafkajs';
import KafkajsBroker from 'kafkajs/src/broker/index.js';
import { rawEntry } from '../../ingest/raw-entry.js';
import { Connection } from '../../src/log/kafka/client/connection.js';
import { Topic } from '../../src/log/kafka/client/topic.js';
import { KafkaError } from '../../src/log/kafka/client/kafka-error.js';
import { DAY_MS, HOUR_MS } from '../../src/model/period.js';
import {
  createTopic,
  expireBefore,
  HEADERS,
  kafkaPipeline,
  kcat,
  numberedEntries,
  numberedLines,
  numberOf,
  numbers,
  rawRecords,
  readTopicConfig,
  readWithKcat,
  recreateTopic,
  sortedNumbersOf,
  withAdmin,
  withProducer,
} from '../support/kafka.js';
import { until } from '../support/until.js';

const WARN = 40;
const ERROR = 50;

let pipeline, topics, log;
beforeEach(async () => {
  pipeline = kafkaPipeline();
  topics = pipeline.topics;
  log = await pipeline.open();
});
afterEach(() => {
  jest.restoreAllMocks();
  return pipeline.close();
});

const ready = () => until(() => log.problems().length === 0);
const rawNumbers = async () => sortedNumbersOf((await rawRecords(log)).map(({ value }) => value));

const getLoggedMessages = (level) => pipeline.logged.filter((line) => line.level === level).map(({ msg }) => msg);

describe('topics', () => {
  test('missing ones are created, and one that exists keeps its settings', async () => {
    await createTopic(topics.raw, 2, [{ name: 'message.timestamp.type', value: 'LogAppendTime' }]);
    await ready();

    expect(await readTopicConfig(topics.raw, 'message.timestamp.type')).toBe('LogAppendTime');
    expect(await readTopicConfig(topics.json, 'message.timestamp.type')).toBe('LogAppendTime');
    expect(await readTopicConfig(topics.control, 'cleanup.policy')).toBe('compact');
    const described = await withAdmin((admin) => admin.fetchTopicMetadata({ topics: Object.values(topics) }));
    const counts = Object.fromEntries(described.topics.map(({ name, partitions }) => [name, partitions.length]));
    expect(counts).toEqual({ [topics.raw]: 2, [topics.json]: 2, [topics.quality]: 2, [topics.control]: 1 });
  });

  test.each([
    [{}, -1],
    [{ retention: 30 }, 30 * DAY_MS],
    [{ retention: 30, topicRetention: 3 }, 3 * DAY_MS],
  ])('with %j, new raw and enriched topics have retention.ms=%i', async (settings, retentionMs) => {
    log = await pipeline.open(settings);
    await ready();
    for (const topic of [topics.raw, topics.json])
      expect(await readTopicConfig(topic, 'retention.ms')).toBe(String(retentionMs));
  });

  test('a topic is created without the optional configs that a policy rejects', async () => {
    const { send } = Connection.prototype;
    jest.spyOn(Connection.prototype, 'send').mockImplementation(async function (request) {
      const isRejected = request.apiName === 'CreateTopics' && request.body[0].includes('segment.ms');
      return isRejected ? { errorCode: 44, errorMessage: 'segment.ms is fixed' } : send.call(this, request);
    });
    await ready();
    expect(await readTopicConfig(topics.control, 'cleanup.policy')).toBe('compact');
    expect(pipeline.logged).toContainEqual(
      expect.objectContaining({ level: WARN, reason: expect.stringMatching(/POLICY_VIOLATION.*segment.ms is fixed/) }),
    );
  });

  test('the settings of existing topics that risk data are named at start', async () => {
    await createTopic(topics.raw, 1);
    await createTopic(topics.control, 1);
    await ready();
    await until(() => getLoggedMessages(WARN).some((message) => message.includes(topics.control)));
    expect(getLoggedMessages(WARN)).toEqual([
      expect.stringContaining(`Topic ${topics.raw} has retention.ms=${7 * DAY_MS}, so records can expire`),
      expect.stringContaining(`Topic ${topics.control} has cleanup.policy=delete`),
    ]);
  });

  test('untransformed records that have used half of their retention are reported', async () => {
    await createTopic(topics.raw, 1);
    await log.append([...numberedEntries(0, 7, Date.now() - 4 * DAY_MS), ...numberedEntries(7, 5)]);
    await ready();
    await until(() => getLoggedMessages(ERROR).length > 0);
    expect(pipeline.logged.filter(({ level }) => level === ERROR)).toMatchObject([
      { partition: 0, recordCount: 7, msg: expect.stringContaining('will expire') },
    ]);
  });

  test('reading a topic that does not exist fails, and creates nothing', async () => {
    await expect(log.extent()).rejects.toThrow(`Kafka has no topic ${topics.raw}`);
    expect(await withAdmin((admin) => admin.listTopics())).not.toContain(topics.raw);
  });

  test("an enriched topic of another program's fails readiness", async () => {
    await createTopic(topics.json, 1);
    await kcat(['-P', '-t', topics.json], '{"hex_ident":"4CA2D6","altitude":"30000"}\n');
    await until(() => log.problems().some((problem) => problem.includes('--json-topic')));
    await expect(log.enriched.state()).rejects.toThrow('Contrail did not write');
  });
});

describe('appending', () => {
  test('kcat reads what we write, from the partition that it would have chosen', async () => {
    const entries = numberedEntries(0, 200);
    await log.append(entries);
    await kcat(['-P', '-t', topics.raw, '-K', '|'], entries.map(({ key }) => `${key}|from kcat\n`).join(''));

    const records = await readWithKcat(topics.raw);
    const ours = records.filter(({ payload }) => payload !== 'from kcat');
    const places = (some) => new Set(some.map(({ key, partition }) => `${key} in ${partition}`));
    expect(places(records)).toEqual(places(ours));
    expect(sortedNumbersOf(ours.map(({ payload }) => payload))).toEqual(numbers(0, 200));
    expect(ours[0]).toMatchObject({
      ts: entries[0].timestampMs,
      headers: HEADERS.flatMap(({ key, value }) => [key, String(value)]),
    });
  });

  test('more than a broker takes in one batch goes in', async () => {
    await createTopic(topics.raw, 1);
    await log.append(numberedEntries(0, 20_000));
    expect((await rawRecords(log)).map(({ value }) => numberOf(value))).toEqual(numbers(0, 20_000));
  });

  test('a clock that is hours ahead is named, and nothing is half written', async () => {
    const entries = [...numberedEntries(0, 40), ...numberedEntries(40, 1, Date.now() + 3 * HOUR_MS)];
    await expect(log.append(entries)).rejects.toMatchObject({
      retryable: true,
      message: expect.stringMatching(/clock/),
    });
    expect(await rawNumbers()).toEqual([]);
  });

  test('a source is stored once, however it is cut, repeated or shared between processes', async () => {
    const other = await pipeline.open();
    const send = async (to, first, count) =>
      (await to.append(numberedEntries(first, count), { source: 'a/b', firstSequence: first })).storedCount;

    expect(await send(log, 100, 100)).toBe(100);
    expect(await send(other, 100, 100)).toBe(0);
    expect(await send(other, 0, 250)).toBe(150);
    const [one, two] = await Promise.all([send(log, 250, 100), send(other, 250, 100)]);
    expect(one + two).toBe(100);
    expect(await rawNumbers()).toEqual(numbers(0, 350));
  });

  test('a single request is stored once, also through another process', async () => {
    const origin = { source: 'request', firstSequence: 0, single: true };
    expect((await log.append(numberedEntries(0, 50), origin)).storedCount).toBe(50);
    expect((await (await pipeline.open()).append(numberedEntries(0, 50), origin)).storedCount).toBe(0);
    expect(await rawNumbers()).toEqual(numbers(0, 50));
  });

  test('the oldest of over 100,000 requests are forgotten', async () => {
    await log.control.setAll(numbers(0, 100_002).map((number) => [`request/${number}`, [[0, 1]]]));
    await log.append(numberedEntries(0, 1), { source: 'newest', firstSequence: 0, single: true });
    const values = await Promise.all(['0', '1', '2', 'newest'].map((source) => log.control.get(`request/${source}`)));
    expect(values).toEqual([null, null, [[0, 1]], [[0, 1]]]);
  });

  test.each([
    ['the same process', () => log],
    ['a restarted process', () => pipeline.open()],
  ])(
    'after a lost acknowledgement, %s stores a journaled source once in differently split batches',
    async (_, getLog) => {
      let json = 'null';
      const journal = { read: () => JSON.parse(json), write: (getValue) => (json = JSON.stringify(getValue())) };
      const send = (first, count) =>
        log.append(numberedEntries(first, count), { source: 'feed', firstSequence: first, journal });
      const { produce } = Topic.prototype;
      jest
        .spyOn(Topic.prototype, 'produce')
        .mockImplementationOnce(produce)
        .mockImplementationOnce(async function (...args) {
          await produce.apply(this, args);
          throw new KafkaError('CONNECTION', false);
        });
      await createTopic(topics.raw, 3);
      await expect(send(0, 200)).rejects.toMatchObject({ type: 'CONNECTION' });
      log = await getLog();
      await send(0, 50);
      await send(50, 250);
      expect(await rawNumbers()).toEqual(numbers(0, 300));
    },
  );

  test('a producer goes on after the raw topic is recreated with fewer partitions', async () => {
    await log.append(numberedEntries(0, 100));
    await recreateTopic(topics.raw, 1);
    await log.append(numberedEntries(100, 100));
    expect(await rawNumbers()).toEqual(numbers(100, 100));
  });

  test('a broker without the required version of an API is named', async () => {
    const { apiVersions } = KafkajsBroker.prototype;
    jest.spyOn(KafkajsBroker.prototype, 'apiVersions').mockImplementation(async function () {
      return { ...(await apiVersions.call(this)), 0: { minVersion: 0, maxVersion: 7 } };
    });
    await expect(log.append(numberedEntries(0, 1))).rejects.toThrow(
      'version 9 of the Produce API, and the broker supports versions 0 to 7',
    );
  });

  test("a source's appends keep the order of their calls", async () => {
    await createTopic(topics.raw, 1);
    const firsts = [0, 10, 20, 30];
    await Promise.all(
      firsts.map((first) => log.append(numberedEntries(first, 10), { source: 'a', firstSequence: first })),
    );
    expect((await rawRecords(log)).map(({ value }) => numberOf(value))).toEqual(numbers(0, 40));
  });

  test('an append that died after some of its partitions is completed, not doubled', async () => {
    const origin = { source: 'interrupted', firstSequence: 0 };
    const entries = numberedEntries(0, 300);
    const tooLarge = { ...entries[0], value: Buffer.alloc(2 ** 21), timestampMs: entries[0].timestampMs - 1 };
    await expect(log.append([...entries, tooLarge], origin)).rejects.toThrow('size');
    const storedCount = (await rawNumbers()).length;
    expect(storedCount).toBeGreaterThan(0);

    const rerun = await (await pipeline.open()).append(numberedEntries(0, 400), origin);
    expect(rerun.storedCount).toBe(400 - storedCount);
    expect(await rawNumbers()).toEqual(numbers(0, 400));
  });
});

describe('reading', () => {
  test.each(['gzip', 'snappy', 'lz4', 'zstd'])('%s batches, of kcat and of the Java broker', async (codec) => {
    const lines = numberedLines(0, 3000).join('\n');
    const recompressing = `${topics.raw}-java`;
    await createTopic(topics.raw, 1);
    await createTopic(recompressing, 1, [{ name: 'compression.type', value: codec }]);
    await kcat(['-P', '-t', topics.raw, '-z', codec, '-X', 'linger.ms=200'], lines);
    await kcat(['-P', '-t', recompressing, '-X', 'linger.ms=200'], lines);

    for (const reader of [log, await pipeline.open({ rawTopic: recompressing })]) {
      expect((await rawRecords(reader)).map(({ value }) => value).join('\n')).toBe(lines);
    }
  });

  test('headers keep their order, their duplicates, their nulls and any name', async () => {
    await createTopic(topics.raw, 1);
    const headers = ['a=1', 'constructor=x', 'a=2', 'none', 'é='].flatMap((header) => ['-H', header]);
    await kcat(['-P', '-t', topics.raw, '-Z', '-K', '|', ...headers], 'key|\n');

    const [record] = await rawRecords(log);
    expect(record.value).toBeNull();
    expect(record.headers.map(({ key, value }) => [key, value && String(value)])).toEqual([
      ['a', '1'],
      ['constructor', 'x'],
      ['a', '2'],
      ['none', null],
      ['é', ''],
    ]);
  });

  test('aborted records stay hidden where two transactions interleave', async () => {
    await createTopic(topics.raw, 1);
    const send = (to, value) =>
      to.send({ topic: topics.raw, messages: [{ value }], compression: CompressionTypes.GZIP });
    await withProducer({ transactionalId: `${pipeline.name}-a` }, (a) =>
      withProducer({ transactionalId: `${pipeline.name}-b` }, async (b) => {
        const [doomed, kept] = [await a.transaction(), await b.transaction()];
        await send(doomed, 'aborted');
        await send(kept, 'first');
        await kept.commit();
        await send(doomed, 'aborted');
        await doomed.abort();
        const next = await a.transaction();
        await send(next, 'second');
        await next.commit();
      }),
    );
    await until(async () => (await log.extent()).partitions[0]?.endOffset === 7);
    expect((await rawRecords(log)).map(({ value }) => String(value))).toEqual(['first', 'second']);
  });

  test('a range gives what is left of it', async () => {
    await createTopic(topics.raw, 1);
    await log.append(numberedEntries(0, 100));
    await expireBefore(topics.raw, 40);
    const offsetsIn = async (...range) => {
      const offsets = [];
      for await (const records of log.readRaw(...range)) offsets.push(...records.map(({ offset }) => offset));
      return offsets;
    };

    expect(await offsetsIn(0, 50, 51)).toEqual([50]);
    expect(await offsetsIn(0, 0, 45)).toEqual(numbers(40, 5));
    expect(await offsetsIn(0, 0, 10)).toEqual([]);
    expect(await offsetsIn(0, 98, 500)).toEqual([98, 99]);
    expect(await offsetsIn(0, 200, 201)).toEqual([]);
    expect(await offsetsIn(7, 0, 1)).toEqual([]);
  });

  test("a period's extent holds its records, also those that came late", async () => {
    await createTopic(topics.raw, 1);
    const startMs = Date.now() - HOUR_MS;
    await log.append([0, 1, 10, 11, 25, 12, 26].map((ms) => rawEntry('line', [], startMs + ms)));
    const spanOf = async (from, to) => {
      const [{ firstOffset, endOffset }] = (await log.extent({ fromMs: startMs + from, toMs: startMs + to }))
        .partitions;
      return [firstOffset, endOffset];
    };

    expect(await spanOf(10, 20)).toEqual([2, 6]);
    expect(await spanOf(12, 20)).toEqual([5, 6]);
    expect(await spanOf(30, 40)).toEqual([7, 7]);
  });
});

describe('the control topic', () => {
  test("a process reads another's writes at once, and forgets them with the topic", async () => {
    const { control } = await pipeline.open();
    for (const [key, value] of Object.entries({ 'a/2': { n: 2 }, 'a/1': 'é', b: true, 'a/3': 3 })) {
      await log.control.set(key, value);
      expect(await control.get(key)).toEqual(value);
    }
    await log.control.set('a/3', null);
    expect(await control.list('a/')).toEqual([
      ['a/1', 'é'],
      ['a/2', { n: 2 }],
    ]);

    await recreateTopic(topics.control, 1);
    expect(await control.list('')).toEqual([]);
  });
});
