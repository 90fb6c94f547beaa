import { openTransformer } from '../../ingest/transform/open-transformer.js';
import { PAUSED_KEY } from '../../src/log/log.js';
import { DAY_MS } from '../../src/model/period.js';
import { messageCounts } from '../../src/store/message-counts.js';
import { MESSAGES } from '../../src/store/tables/tables.js';
import { until } from '../support/until.js';
import { positions, START_MS, useEmbedded } from './embedded.js';

const open = useEmbedded();
const offsetsOf = (items) => items.map(({ offset }) => offset);
const numbers = (first, count) => Array.from({ length: count }, (_, index) => first + index);

/** The stored messages are what one undisturbed transform makes of the raw log, and the roll-ups count each once. */
async function expectConsistent(embedded, count) {
  const transformer = openTransformer(null);
  const expected = (await embedded.raw()).map((record) => transformer.apply(record));
  expect(expected).toHaveLength(count);
  expect((await embedded.messages()).map((message) => ({ ...message, processedAtMs: 0 }))).toEqual(expected);
  for (const rollUp of await messageCounts(embedded.reader)) expect(rollUp.count).toBe(rollUp.expected);
}

async function readTail(log, start) {
  const messages = [];
  for await (const { cursor, caughtUp, ...batch } of log.tail(start, new AbortController().signal)) {
    messages.push(...batch.messages);
    if (caughtUp) return { messages, cursor };
  }
}

describe('appending', () => {
  test('gives back any bytes, null values and repeated headers', async () => {
    const embedded = await open();
    const bytes = Buffer.from(numbers(0, 256));
    const headers = [
      { key: 'a', value: bytes },
      { key: 'a', value: null },
      { key: 'ClientID', value: Buffer.from('\ufeffa\0"\\𝄞') },
    ];
    const entries = [
      { key: bytes, value: bytes, headers, timestampMs: START_MS },
      { key: null, value: null, headers: [], timestampMs: START_MS },
      { key: Buffer.alloc(0), value: Buffer.alloc(0), headers, timestampMs: START_MS },
    ];
    await embedded.log.append(entries);
    expect(await embedded.raw()).toMatchObject(entries);
    await expectConsistent(embedded, 3);
  });

  test('gives back each record of a long run from any offset, when only its last header differs', async () => {
    const { log } = await open();
    const entries = positions(0, 600).map((entry, index) => {
      return { ...entry, headers: [...entry.headers, { key: 'n', value: index % 7 ? Buffer.from(`${index}`) : null }] };
    });
    await log.append(entries.slice(100, 200), { source: 'file', firstSequence: 100 });
    await log.append(entries, { source: 'file', firstSequence: 0 });
    const sequences = [...numbers(100, 100), ...numbers(0, 100), ...numbers(200, 400)];
    for (const first of [0, 150, 249, 250, 599]) {
      const read = [];
      for await (const records of log.readRaw(0, first, 600)) read.push(...records);
      const expected = sequences.slice(first).map((at) => [at % 7 ? `${at}` : 'null', 'file', `${at}`]);
      expect(read.map(({ headers }) => headers.slice(-3).map(({ value }) => String(value)))).toEqual(expected);
    }
  });

  test('groups concurrent appends in order, and tells each what its own lines became', async () => {
    const embedded = await open();
    const results = await Promise.all(numbers(0, 50).map((index) => embedded.log.append(positions(index * 2, 2))));
    expect(results.map(({ messages }) => offsetsOf(messages))).toEqual(numbers(0, 50).map((at) => numbers(at * 2, 2)));
    expect(new Set(results.map(({ messages }) => messages[0].processedAtMs)).size).toBe(1);
    await expectConsistent(embedded, 100);
  });

  test("stores an origin's line once, whatever the batches, their order, and restarts between them", async () => {
    let embedded = await open();
    const send = async (first, count, source = 'file') =>
      (await embedded.log.append(positions(first, count), { source, firstSequence: first })).storedCount;
    expect(await Promise.all([send(0, 10), send(0, 10), send(20, 10)])).toEqual([10, 0, 10]);
    await embedded.close();
    embedded = await open({ folder: embedded.folder });
    expect([await send(5, 30), await send(0, 35), await send(0, 1, 'other')]).toEqual([15, 0, 1]);
    await expectConsistent(embedded, 36);
  });

  test('stores nothing of a commit that fails, and remembers nothing of it', async () => {
    let failAtOffset = 1;
    const transform = (saved) => {
      const real = openTransformer(saved);
      const apply = (record) => ({
        ...real.apply(record),
        ...(record.offset === failAtOffset && { altitudeFt: 1e30 }),
      });
      return { apply, save: () => real.save() };
    };
    const embedded = await open({ transform });
    const origin = { source: 'file', firstSequence: 0 };
    await expect(embedded.log.append(positions(0, 3), origin)).rejects.toThrow();
    await expectConsistent(embedded, 0);
    failAtOffset = null;
    await embedded.log.append(positions(0, 3), origin);
    await expectConsistent(embedded, 3);
  });

  test("keeps the transform's memory across a restart", async () => {
    const first = await open();
    await first.log.append(positions(0, 3));
    await first.close();
    const second = await open({ folder: first.folder });
    expect((await second.log.append(positions(3, 1))).messages[0].confirmed).toBe(true);
    await expectConsistent(second, 4);
  });

  test('takes lines while paused, also across a restart, and transforms them in order when resumed', async () => {
    const first = await open();
    await first.log.control.set(PAUSED_KEY, true);
    expect(await first.log.append(positions(0, 5))).toEqual({ storedCount: 5, messages: null });
    await first.close();
    const second = await open({ folder: first.folder });
    await second.log.append(positions(5, 5));
    expect((await second.log.extent()).partitions).toMatchObject([{ endOffset: 10, transformedOffset: 0 }]);
    await Promise.all([second.log.control.set(PAUSED_KEY, null), second.log.append(positions(10, 5))]);
    await until(async () => (await second.log.extent()).partitions[0].transformedOffset === 15);
    await expectConsistent(second, 15);
  });

  test('never stamps a message before one that is stored, though the clock is set back', async () => {
    let nowMs = START_MS + 5000;
    const { log, reader } = await open({ clock: () => nowMs });
    await log.append(positions(0, 1));
    nowMs = START_MS;
    expect((await log.append(positions(1, 1))).messages[0].processedAtMs).toBe(START_MS + 5000);
    expect(await reader.storedUntilMs(MESSAGES)).toBe(START_MS + 5000);
  });
});

test('the extent of a period is the least span that holds its records', async () => {
  const { log } = await open();
  await log.append(positions(0, 10));
  const spanOf = async (fromMs, toMs) => (await log.extent({ fromMs, toMs })).partitions[0];
  expect(await spanOf(START_MS + 2000, START_MS + 5000)).toMatchObject({ firstOffset: 2, endOffset: 5 });
  expect(await spanOf(0, 1)).toMatchObject({ firstOffset: 10, endOffset: 10 });
});

test('control values are listed by prefix, which is text and no pattern', async () => {
  const { control } = (await open()).log;
  await Promise.all(['a%/2', 'a%/1', 'ab/1', 'a%/3'].map((key) => control.set(key, { key })));
  await control.set('a%/3', null);
  expect(await control.list('a%/')).toEqual(['a%/1', 'a%/2'].map((key) => [key, { key }]));
  expect([await control.get('ab/1'), await control.get('ab')]).toEqual([{ key: 'ab/1' }, null]);
});

describe('the tail', () => {
  test('gives the same messages from the table as from memory, and goes on into new commits', async () => {
    const first = await open();
    const { cursor } = await readTail(first.log, { sinceMs: 0 });
    await first.log.append(positions(0, 5));
    const fromMemory = await readTail(first.log, { after: cursor });
    await first.close();
    const { log } = await open({ folder: first.folder });
    expect(await readTail(log, { after: cursor })).toEqual(fromMemory);

    const stop = new AbortController();
    const seen = [];
    for await (const { messages } of log.tail({ after: cursor }, stop.signal)) {
      seen.push(...offsetsOf(messages));
      if (seen.length < 9) void log.append(positions(seen.length, 2));
      else setImmediate(() => stop.abort());
    }
    expect(seen).toEqual(numbers(0, 9));
  });

  test('starts at the messages processed since an instant', async () => {
    let nowMs = START_MS;
    const { log } = await open({ clock: () => nowMs });
    await log.append(positions(0, 2));
    nowMs += 1000;
    await log.append(positions(2, 2));
    expect(offsetsOf((await readTail(log, { sinceMs: nowMs })).messages)).toEqual([2, 3]);
    expect((await readTail(log, { sinceMs: nowMs + 1 })).messages).toEqual([]);
  });

  test('passes over an import on its way to the end, if only live messages are wanted', async () => {
    const first = await open();
    const imported = positions(2, 6000).map((entry) => {
      const time = { key: 'ContrailTime', value: Buffer.from(String(entry.timestampMs)) };
      return { ...entry, headers: [...entry.headers, time] };
    });
    for (const entries of [positions(0, 2), imported, positions(6002, 1), imported]) await first.log.append(entries);
    await first.close();
    const { log } = await open({ folder: first.folder });
    // In one batch, however far apart they lie: an import's few lines without a time count as live.
    const { value } = await log.tail({ sinceMs: 0, liveOnly: true }, new AbortController().signal).next();
    expect([offsetsOf(value.messages), value.cursor.offsets, value.caughtUp]).toEqual([[0, 1, 6002], [12_003], true]);
  });

  test('gives each live message once where they fill several batches', async () => {
    const first = await open();
    await first.log.append(positions(0, 10_001));
    await first.close();
    const { log } = await open({ folder: first.folder });
    const { messages } = await readTail(log, { sinceMs: 0, liveOnly: true });
    expect(offsetsOf(messages)).toEqual(numbers(0, 10_001));
  });

  test('refuses the cursor of another log, and one that retention has passed', async () => {
    let nowMs = START_MS;
    const { log, upkeep } = await open({ clock: () => nowMs, retention: { messageDays: 1, rollUpDays: null } });
    const { cursor } = await readTail(log, { sinceMs: 0 });
    await log.append(positions(0, 2));
    const expired = { code: 'CURSOR_EXPIRED' };
    await expect(readTail(log, { after: { ...cursor, epoch: 'other' } })).rejects.toMatchObject(expired);
    await expect(readTail(log, { after: { ...cursor, offsets: [3] } })).rejects.toMatchObject(expired);
    nowMs += 3 * DAY_MS;
    await upkeep();
    await expect(readTail(log, { after: cursor })).rejects.toMatchObject(expired);
  });
});
