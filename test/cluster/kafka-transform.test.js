import { createHash, randomBytes } from 'node:crypto';
import { rawEntry } from '../../ingest/raw-entry.js';
import { openTransformer } from '../../ingest/transform/open-transformer.js';
import { PAUSED_KEY } from '../../src/log/log.js';
import {
  createTopic,
  expireBefore,
  enrichedMessages,
  expectSameMessages,
  HEADERS,
  kafkaPipeline,
  kcat,
  numberedEntries,
  numberedLines,
  numbers,
  readTail,
  readWithKcat,
  recreateTopic,
  sortedNumbersOf,
  transformed,
  undisturbedMessages,
  withAdmin,
  withProducer,
} from '../support/kafka.js';
import { until } from '../support/until.js';

let pipeline, topics, log;
beforeEach(async () => {
  pipeline = kafkaPipeline();
  topics = pipeline.topics;
  log = await pipeline.open();
});
afterEach(() => pipeline.close());

const enrichedNumbers = async (count) => sortedNumbersOf((await enrichedMessages(log, count)).map(({ raw }) => raw));

async function expectUndisturbed() {
  await transformed(log);
  const expected = await undisturbedMessages(log);
  expectSameMessages(await enrichedMessages(log, expected.length), expected);
}

describe('the transform', () => {
  test('passes key and headers on, and writes a verdict for each failed record', async () => {
    await createTopic(topics.raw, 1);
    await pipeline.openTransforming();
    await log.append([...numberedEntries(0, 1), rawEntry('MSG,3,1,1,4CA2D6', HEADERS, Date.now())]);
    await enrichedMessages(log, 2);

    const headers = HEADERS.flatMap(({ key, value }) => [key, String(value)]);
    const [first] = await readWithKcat(topics.json);
    expect(first).toMatchObject({ key: 'C00000', headers, tstype: 'logappend' });
    expect(JSON.parse(first.payload)).toMatchObject({ hex_ident: 'C00000', altitude: 30000, is_on_ground: false });
    const verdicts = await until(async () => {
      const records = await readWithKcat(topics.quality);
      return records.length > 0 && records;
    });
    expect(verdicts).toMatchObject([{ key: '4CA2D6', headers }]);
    expect(JSON.parse(verdicts[0].payload)).toMatchObject({
      raw_topic: topics.raw,
      raw_epoch: (await log.extent()).epoch,
      raw_partition: 0,
      raw_offset: 1,
      status: 'REJECTED',
      failed: ['SHAPE'],
      reasons: { SHAPE: expect.any(String) },
    });
  });

  test('gives the same output when processes come and go', async () => {
    const first = await pipeline.openTransforming();
    await log.append(numberedEntries(0, 2000));
    await transformed(log);
    await pipeline.openTransforming();
    await log.append(numberedEntries(2000, 2000));
    await first.close();
    await log.append(numberedEntries(4000, 2000));
    await expectUndisturbed();
  });

  test('saves a memory that is larger than a record, and starts from it', async () => {
    const ballast = randomBytes(1_500_000).toString('base64');
    const opened = [];
    const open = (saved) => {
      opened.push(saved);
      return { ...openTransformer(null), save: () => ballast };
    };
    await createTopic(topics.raw, 1);
    for (const first of [0, 10]) {
      const process = await pipeline.openTransforming(open);
      await log.append(numberedEntries(first, 10));
      await transformed(log);
      await process.close();
    }
    expect(opened.at(-1) === ballast).toBe(true);
    const savedOffsets = (await log.control.list('transform/memory/')).map(([, { offset }]) => offset);
    expect(new Set(savedOffsets)).toEqual(new Set([20]));
  });

  test('doubles nothing when Kafka has forgotten its offsets', async () => {
    const first = await pipeline.openTransforming();
    await log.append(numberedEntries(0, 500));
    await transformed(log);
    await first.close();
    await withAdmin((admin) => until(() => admin.deleteGroups([`contrail-transform-${topics.json}`])));
    for (const [key] of await log.control.list('transform/memory/')) await log.control.set(key, null);

    await log.append(numberedEntries(500, 500));
    await pipeline.openTransforming();
    await expectUndisturbed();
  });

  test('is paused and resumed from another process', async () => {
    await pipeline.openTransforming();
    await log.append(numberedEntries(0, 100));
    await transformed(log);
    await log.control.set(PAUSED_KEY, true);
    await log.append(numberedEntries(100, 100));
    const newcomer = await pipeline.openTransforming();
    await until(() => pipeline.logged.filter(({ msg }) => msg === 'Transforming a partition').length > 3);
    await until(() => newcomer.problems().length === 0);
    expect(await enrichedNumbers(100)).toEqual(numbers(0, 100));

    await log.control.set(PAUSED_KEY, null);
    await expectUndisturbed();
  });

  test('reports records that expired before it reached them, and goes on', async () => {
    await createTopic(topics.raw, 1);
    const first = await pipeline.openTransforming();
    await log.append(numberedEntries(0, 10));
    await transformed(log);
    await first.close();
    await log.append(numberedEntries(10, 20));
    await expireBefore(topics.raw, 25);

    await pipeline.openTransforming();
    expect(await enrichedNumbers(15)).toEqual([...numbers(0, 10), ...numbers(25, 5)]);
    const loss = { partition: 0, expected: 10, resumedAt: 25 };
    expect(pipeline.logged).toContainEqual(expect.objectContaining({ level: 50, ...loss }));
    expect(await log.control.list('transform/lost/')).toMatchObject([[expect.any(String), loss]]);
  });
});

describe('nothing is lost or stalled by', () => {
  test('added partitions', async () => {
    await pipeline.openTransforming();
    await log.append(numberedEntries(0, 300));
    const { cursor } = await readTail(log);
    await withAdmin((admin) => admin.createPartitions({ topicPartitions: [{ topic: topics.raw, count: 5 }] }));
    await until(async () => (await log.extent()).partitions.length === 5);
    await (await pipeline.open()).append(numberedEntries(300, 300));

    await expectUndisturbed();
    for (const { partition, payload } of await readWithKcat(topics.json)) {
      expect(JSON.parse(payload).raw_partition).toBe(partition);
    }
    const resumed = await readTail(log, { after: cursor });
    expect(resumed.messages.map(({ partition }) => partition)).toContain(4);
  });

  test('a recreated raw topic, even one that has grown past the old offset', async () => {
    await createTopic(topics.raw, 2);
    await pipeline.openTransforming();
    await log.append(numberedEntries(0, 100));
    await transformed(log);
    const before = (await log.extent()).epoch;
    await recreateTopic(topics.raw, 1);
    await (await pipeline.open()).append(numberedEntries(100, 400));

    const messages = await enrichedMessages(log, 500);
    expect(sortedNumbersOf(messages.map(({ raw }) => raw))).toEqual(numbers(0, 500));
    expect(messages.filter(({ epoch }) => epoch === before)).toHaveLength(100);
  });

  test('a header or a key of 1 MB', async () => {
    await createTopic(topics.raw, 1);
    await pipeline.openTransforming();
    const [first, second, third] = numberedEntries(0, 3);
    const huge = Buffer.alloc(1_000_000, 1);
    await log.append([
      { ...first, headers: [...HEADERS, { key: 'huge', value: huge }] },
      { ...second, key: huge },
      third,
    ]);

    await expectUndisturbed();
    expect((await enrichedMessages(log, 3)).map(({ failedChecks }) => failedChecks > 0)).toEqual([true, true, false]);
  });

  test('a burst of binary lines, compressed so that one fetch holds them all', async () => {
    await createTopic(topics.raw, 1);
    const controlBytes = (seed) =>
      createHash('sha512')
        .update(`${seed}`)
        .digest()
        .map((byte) => byte % 8);
    const messages = numbers(0, 1500).map((seed) => ({ value: Buffer.alloc(4000, controlBytes(seed)) }));
    await withProducer({}, (producer) => producer.send({ topic: topics.raw, messages, compression: 1 }));
    await log.append(numberedEntries(0, 10));

    await pipeline.openTransforming();
    await expectUndisturbed();
  });

  test('a batch that expands beyond the limit, whose records are rejected', async () => {
    await createTopic(topics.raw, 1);
    const messages = numbers(0, 65).map(() => ({ value: Buffer.alloc(2 ** 20) }));
    await withProducer({}, (producer) => producer.send({ topic: topics.raw, messages, compression: 1 }));
    await log.append(numberedEntries(0, 10));

    await pipeline.openTransforming();
    const enriched = await enrichedMessages(log, 75);
    expect(enriched.map(({ offset }) => offset)).toEqual(numbers(0, 75));
    expect(enriched[64]).toMatchObject({ status: 'REJECTED', raw: expect.stringContaining('unreadable record') });
    expect(enriched[65].status).toBe('ACCEPTED');
  });
});

describe('a recreated enriched topic', () => {
  test('holds the transform until it is accepted, and then gets what the store never read', async () => {
    await createTopic(topics.raw, 1);
    const process = await pipeline.openTransforming();
    await log.append(numberedEntries(0, 100));
    await enrichedMessages(log, 100);
    const { cursor } = await readTail(log);

    await recreateTopic(topics.json, 1);
    await log.append(numberedEntries(100, 100));
    await until(() => process.problems().some((problem) => problem.includes('supervisor reset')));
    await until(async () => (await log.enriched.state()).recreated);
    await expect(readTail(log, { after: cursor })).rejects.toMatchObject({ code: 'CURSOR_EXPIRED' });
    expect((await readTail(log)).messages).toEqual([]);

    await log.enriched.accept({ epoch: (await log.extent()).epoch, offsets: [80] });
    expectSameMessages(await enrichedMessages(log, 120), (await undisturbedMessages(log)).slice(80));
    await until(() => process.problems().length === 0);
  });
});

describe('the tail', () => {
  test('says when it has caught up, follows, and resumes in another process with no gap or repeat', async () => {
    await pipeline.openTransforming();
    const stop = new AbortController();
    const batches = [];
    const following = (async () => {
      for await (const batch of log.tail({ sinceMs: Date.now() }, stop.signal)) batches.push(batch);
    })();
    await until(() => batches.length > 0);
    expect(batches).toMatchObject([{ messages: [], caughtUp: true }]);

    // Two appends, so that there are at least three batches however the tail groups the records.
    for (const first of [0, 1500]) {
      await log.append(numberedEntries(first, 1500));
      await until(() => batches.flatMap(({ messages }) => messages).length === first + 1500);
    }
    stop.abort();
    await following;

    const rest = await readTail(await pipeline.open(), { after: batches[1].cursor });
    const all = [...batches.slice(0, 2), rest].flatMap(({ messages }) => messages);
    expect(sortedNumbersOf(all.map(({ raw }) => raw))).toEqual(numbers(0, 3000));
  });

  test('with liveOnly, skips imported messages until it has caught up', async () => {
    await pipeline.openTransforming();
    const liveLine = 'MSG,5,1,1,D000DE,1,,,,,,23550,,,,,,,,,,';
    await log.append([...numberedEntries(0, 2000), rawEntry(liveLine, HEADERS, Date.now())]);
    await enrichedMessages(log, 2001);
    const batches = log.tail({ sinceMs: 0, liveOnly: true }, new AbortController().signal);
    const lines = [];
    for await (const { messages, caughtUp } of batches) {
      lines.push(...messages.map(({ raw }) => raw));
      if (lines.length > 1) break;
      if (caughtUp) await log.append(numberedEntries(2000, 1));
    }
    expect(lines).toEqual([liveLine, ...numberedLines(2000, 1)]);
  });

  test('fails readiness on a record of another format version', async () => {
    await until(() => log.problems().length === 0);
    await kcat(['-P', '-t', topics.json], '{"contrail_format":2}\n');
    expect((await readTail(log)).messages).toEqual([]);
    expect(log.problems()).toEqual([expect.stringContaining('records of format 2')]);
  });

  test('passes over a stray record, and refuses a cursor that retention has overtaken', async () => {
    await createTopic(topics.raw, 1);
    await pipeline.openTransforming();
    const { cursor } = await readTail(log);
    await log.append(numberedEntries(0, 10));
    await enrichedMessages(log, 10);
    await kcat(['-P', '-t', topics.json], 'not ours\n');
    await log.append(numberedEntries(10, 10));
    expect(await enrichedNumbers(20)).toEqual(numbers(0, 20));

    await expireBefore(topics.json, 5);
    await expect(readTail(log, { after: cursor })).rejects.toMatchObject({ code: 'CURSOR_EXPIRED' });
  });
});
