import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { statfs } from 'node:fs/promises';
import { join } from 'node:path';
import { DuckDBConnection } from '@duckdb/node-api';
import { setPaused } from '../../ingest/transform-control.js';
import { DAY_MS } from '../../src/model/period.js';
import { table } from '../../src/store/fragments.js';
import { sql } from '../../src/store/sql.js';
import { MESSAGES, PRESENCE, ROLL_UPS, TABLES } from '../../src/store/tables/tables.js';
import { runCommand, scratchFolder } from '../support/contrail.js';
import { until } from '../support/until.js';
import { positions, START_MS, useEmbedded } from './embedded.js';

jest.mock('node:fs/promises', () => {
  const real = jest.requireActual('node:fs/promises');
  return { ...real, statfs: jest.fn(real.statfs) };
});

const open = useEmbedded();
const ENDLESS = sql`SELECT SUM(range) AS "sum" FROM range(10000000000000)`;

const rowsOf = (reader, declared) => reader.rows(sql`SELECT * FROM ${table(declared, null)} ORDER BY ALL`);
const rowCounts = (reader) => Promise.all(TABLES.map(async (each) => (await rowsOf(reader, each)).length));

describe('opening', () => {
  test('refuses a store of a newer format, and leaves its folder as it was', async () => {
    const folder = scratchFolder();
    writeFileSync(join(folder, 'store-v2.duckdb'), 'from the future');
    await expect(open({ folder })).rejects.toThrow(/has format 2, and this Contrail reads format 1/);
    expect(readdirSync(folder)).toEqual(['store-v2.duckdb']);
    expect(readFileSync(join(folder, 'store-v2.duckdb'), 'utf8')).toBe('from the future');
  });

  test('tells a second process that the folder is held', async () => {
    const { folder } = await open();
    const { status, stderr } = await runCommand(['serve', '--port=0', `--data=${folder}`]);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/^error: Another process holds the data folder .*\n$/)]);
  });

  test.each([
    [['--druid=http://127.0.0.1:8082'], '--kafka and --druid go together'],
    [['--retention=30', '--roll-up-retention=7'], '--roll-up-retention needs'],
    [['--roll-up-retention=7'], '--roll-up-retention needs'],
    [['--table=a"b'], '--table'],
  ])('stops on %j with one line that names the flag', async (flags, words) => {
    const { status, stderr } = await runCommand(['serve', '--port=0', `--data=${scratchFolder()}`, ...flags]);
    expect([status, stderr.trim().split('\n')]).toEqual([1, [expect.stringContaining(words)]]);
  });
});

test('a full disk refuses lines and fails readiness, still answers, and recovers by itself', async () => {
  const { log, store, messages } = await open();
  await log.append(positions(0, 2));
  statfs.mockResolvedValueOnce({ bavail: 10, bsize: 4096 });
  const refusal = { code: 'UNAVAILABLE', message: expect.stringContaining('disk of the data folder is full') };
  await expect(log.append(positions(2, 2))).rejects.toMatchObject(refusal);
  expect(store.problems()).toEqual([refusal.message]);
  expect(await messages()).toHaveLength(2);
  await until(() => store.problems().length === 0);
  await log.append(positions(2, 2));
  expect(await messages()).toHaveLength(4);
});

test('on a disk with no free byte, the transform can still be paused and resumed', async () => {
  const { log, folder } = await open();
  await log.append(positions(0, 2));
  const getReserveBytes = () => statSync(join(folder, 'reserve')).size;
  const fullBytes = getReserveBytes();
  // Each commit takes all the space that the reserve has freed.
  let usedUpAtBytes = fullBytes;
  const { run } = DuckDBConnection.prototype;
  const spy = jest.spyOn(DuckDBConnection.prototype, 'run').mockImplementation(function (text, ...rest) {
    if (text === 'COMMIT' && getReserveBytes() === usedUpAtBytes) throw new Error('IO Error: No space left on device');
    if (text === 'COMMIT') usedUpAtBytes = getReserveBytes();
    return run.call(this, text, ...rest);
  });
  try {
    for (const paused of [true, false]) expect(await setPaused(log, paused, 'operator', 0)).toMatchObject({ paused });
  } finally {
    spy.mockRestore();
  }
  await log.append(positions(2, 2));
  expect(getReserveBytes()).toBe(fullBytes);
});

test('beside a live feed, a large numbered append is committed in parts, each entry once and in order', async () => {
  const { log, messages } = await open();
  const live = () => log.append(positions(0, 1), { source: `live-${Math.random()}`, firstSequence: 0 });
  const origin = { source: 'import', firstSequence: 0 };
  const entries = positions(0, 9000);
  const [, first, late, second] = await Promise.all([
    live(),
    log.append(entries.slice(0, 5000), origin),
    live(),
    log.append(entries.slice(4000), { ...origin, firstSequence: 4000 }),
  ]);
  expect([first.storedCount, second.storedCount]).toEqual([5000, 4000]);
  const imported = [...first.messages, ...second.messages];
  expect(imported.map(({ raw }) => raw)).toEqual(entries.map(({ value }) => value.toString()));
  expect(imported.map(({ offset }) => offset)).toEqual(imported.map(({ offset }) => offset).sort((a, b) => a - b));
  expect(late.messages[0].offset).toBeLessThan(first.messages.at(-1).offset);
  expect(await messages()).toHaveLength(9002);
});

test('ingest and the control store go on while queries hold every slot', async () => {
  const before = await open();
  await before.log.append(positions(0, 2));
  await before.close();
  const { log, store } = await open({ folder: before.folder });
  const leaving = new AbortController();
  const readers = Array.from({ length: 8 }, (_, index) =>
    store.reader({ owner: [`${index}`], signal: leaving.signal }),
  );
  const queries = Promise.allSettled(readers.map((reader) => reader.rows(ENDLESS)));
  // The first append after a restart replays the raw log.
  expect((await log.append(positions(2, 2))).messages).toHaveLength(2);
  expect(await log.control.list('action/')).toEqual([]);
  leaving.abort(new Error('left'));
  expect((await queries).map(({ reason }) => reason.message)).toEqual(Array(8).fill('left'));
});

describe('a query', () => {
  test('is stopped at its deadline, and frees its turn', async () => {
    const { store } = await open({ queryTimeoutMs: 50 });
    const outcomes = await Promise.allSettled(Array.from({ length: 5 }, () => store.reader().rows(ENDLESS)));
    expect(outcomes.map(({ reason }) => reason.code)).toEqual(Array(5).fill('TIMEOUT'));
  });

  test('is stopped when its caller leaves', async () => {
    const { store, reader } = await open();
    const leaving = new AbortController();
    const asked = Array.from({ length: 3 }, () => store.reader({ signal: leaving.signal }).rows(ENDLESS));
    setImmediate(() => leaving.abort(new Error('left')));
    await Promise.all(asked.map((answer) => expect(answer).rejects.toThrow('left')));
    expect(await reader.rows(sql`SELECT 1 AS "one"`)).toEqual([{ one: 1 }]);
  });

  test('may give more text than the store has memory', async () => {
    const { reader } = await open({ memoryMb: 32 });
    expect(await reader.rows(sql`SELECT repeat('x', 1000) || range AS "text" FROM range(50000)`)).toHaveLength(50_000);
  });

  test('keeps the order of many rows', async () => {
    const { reader } = await open();
    const rows = await reader.rows(sql`SELECT range AS "n" FROM range(150000) ORDER BY 1 DESC`);
    expect([rows.length, rows.findIndex(({ n }, index) => n !== 149_999 - index)]).toEqual([150_000, -1]);
  });
});

describe('upkeep', () => {
  test('merges the partial rows of many commits into those that one commit gives', async () => {
    const clock = () => START_MS;
    const [piecemeal, atOnce] = [await open({ clock }), await open({ clock })];
    for (let first = 0; first < 12; first += 3) await piecemeal.log.append(positions(first, 3));
    await atOnce.log.append(positions(0, 12));
    expect(await rowsOf(piecemeal.reader, PRESENCE)).toHaveLength(4);
    await piecemeal.upkeep();
    const withoutEpoch = (rows) => rows.map((row) => ({ ...row, raw_epoch: null }));
    for (const rollUp of ROLL_UPS) {
      expect(withoutEpoch(await rowsOf(piecemeal.reader, rollUp))).toEqual(
        withoutEpoch(await rowsOf(atOnce.reader, rollUp)),
      );
    }
  });

  test('deletes nothing by default', async () => {
    let nowMs = START_MS;
    const { log, reader, upkeep } = await open({ clock: () => nowMs });
    await log.append(positions(0, 2));
    nowMs += 10_000 * DAY_MS;
    await upkeep();
    expect([await rowCounts(reader), reader.keptSinceMs(MESSAGES)]).toEqual([[2, 1, 1, 1, 1], 0]);
  });

  test('expires whole days, messages before roll-ups, and an old recording only once it has been kept that long', async () => {
    let nowMs = START_MS + 100 * DAY_MS + 5000;
    const settings = { clock: () => nowMs, retention: { messageDays: 2, rollUpDays: 5 } };
    const embedded = await open(settings);
    await embedded.log.append(positions(0, 2));
    const countsAfter = async (days) => {
      nowMs += days * DAY_MS;
      await embedded.upkeep();
      return [(await embedded.raw()).length, ...(await rowCounts(embedded.reader))];
    };
    expect(await countsAfter(2)).toEqual([2, 2, 1, 1, 1, 1]);
    expect(await countsAfter(1)).toEqual([0, 0, 1, 1, 1, 1]);
    expect(embedded.reader.keptSinceMs(MESSAGES)).toBe(START_MS + 101 * DAY_MS);
    expect(await countsAfter(3)).toEqual([0, 0, 0, 0, 0, 0]);

    await embedded.close();
    const { log } = await open({ ...settings, folder: embedded.folder });
    expect((await log.append(positions(2, 1))).messages).toMatchObject([{ offset: 2, confirmed: true }]);
  });
});
