import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { runCommand, scratchFolder } from '../support/contrail.js';
import { line } from '../support/sbs-lines.js';

const START_MS = Date.UTC(2023, 1, 7);
// Over two blocks of offsets, so that one is judged by its checksum alone.
const LINE_COUNT = 12_000;
const lines = Array.from({ length: LINE_COUNT }, (_, at) =>
  line('AD4000', START_MS + at * 500, { altitudeFt: 30_000 }),
);

/** Imports the lines, lets SQL loose on the store as an intruder could, and audits it. */
async function auditAfter(statements, ...flags) {
  const data = scratchFolder();
  await runCommand(['import', '-', '--receiver=roof', '--timezone=UTC', '--data', data], { input: lines.join('\n') });
  const database = await DuckDBInstance.create(
    join(
      data,
      readdirSync(data).find((name) => name.endsWith('.duckdb')),
    ),
  );
  const connection = await database.connect();
  await connection.run(statements);
  connection.closeSync();
  database.closeSync();
  return runCommand(['audit', '--data', data, ...flags]);
}

test('losses and doubles are named even when their counts and their sums cancel out', async () => {
  const { status, stdout } = await auditAfter(
    `DELETE FROM messages WHERE raw_offset IN (101, 104);
     INSERT INTO messages SELECT * FROM messages WHERE raw_offset IN (102, 103)`,
    '--json',
  );
  const offsets = (firstOffset, lastOffset) => ({ partition: 0, firstOffset, lastOffset });
  expect(JSON.parse(stdout).ledger).toMatchObject({
    outcome: 'UNBALANCED',
    raw: LINE_COUNT,
    accepted: LINE_COUNT,
    missing: [offsets(101, 101), offsets(104, 104)],
    doubled: [offsets(102, 103)],
  });
  expect(status).toBe(2);
});

test.each([
  ['one record and its message', 5001, 5001, ['raw', 'messages'], 'missing'],
  ['200 records, with the one that holds their headers', 0, 199, ['raw', 'messages'], 'missing'],
  ['the last records', 11_990, 11_999, ['raw', 'messages'], 'missing'],
  ['records whose messages remain', 10_250, 10_259, ['raw'], 'doubled'],
])('a hole in the embedded log is named: %s', async (_name, firstOffset, lastOffset, tables, finding) => {
  const { status, stdout } = await auditAfter(
    tables.map((table) => `DELETE FROM ${table} WHERE raw_offset BETWEEN ${firstOffset} AND ${lastOffset}`).join(';'),
    '--json',
    `--sample=${LINE_COUNT}`,
  );
  const holeCount = lastOffset - firstOffset + 1;
  expect(JSON.parse(stdout)).toMatchObject({
    interrupted: null,
    ledger: {
      outcome: 'UNBALANCED',
      reason: expect.stringContaining(`missing from the raw log: ${holeCount}, at offsets ${firstOffset}`),
      raw: LINE_COUNT - holeCount,
      [finding]: [{ partition: 0, firstOffset, lastOffset }],
    },
  });
  expect(status).toBe(2);
});

test('--during finds the losses of its period although no table has a trace of them, and no others', async () => {
  const [from, to] = [100, 200].map((index) => new Date(START_MS + index * 500).toISOString());
  const { status, stdout } = await auditAfter(
    'DELETE FROM intake; DELETE FROM messages WHERE raw_offset BETWEEN 50 AND 149 OR raw_offset = 11000',
    `--during=${from}/${to}`,
    '--json',
  );
  expect(JSON.parse(stdout).ledger).toMatchObject({
    outcome: 'UNBALANCED',
    raw: 100,
    accepted: 50,
    offsets: [{ firstOffset: 100, lastOffset: 199 }],
    missing: [{ firstOffset: 100, lastOffset: 149 }],
  });
  expect(status).toBe(2);
});

test('messages from beyond the end of the log, or from a partition that it lacks, are named', async () => {
  const { status, stdout } = await auditAfter(
    `INSERT INTO messages SELECT * REPLACE (raw_offset + ${LINE_COUNT} AS raw_offset) FROM messages WHERE raw_offset < 3;
     INSERT INTO messages SELECT * REPLACE (5 AS raw_partition) FROM messages WHERE raw_offset = 7`,
    '--json',
    '--sample=0',
  );
  expect(JSON.parse(stdout).ledger).toMatchObject({
    outcome: 'UNBALANCED',
    missing: [],
    doubled: [
      { partition: 0, firstOffset: LINE_COUNT, lastOffset: LINE_COUNT + 2 },
      { partition: 5, firstOffset: 7, lastOffset: 7 },
    ],
  });
  expect(status).toBe(2);
});

test('damage that is too much to list is unbalanced as far as it was compared', async () => {
  const { status, stdout } = await auditAfter(
    'DELETE FROM messages WHERE raw_offset % 2 = 1; INSERT INTO messages SELECT * FROM messages',
    '--json',
    '--sample=0',
  );
  const { ledger } = JSON.parse(stdout);
  expect([status, ledger.missing.length, ledger.doubled.length]).toEqual([2, 5000, 5000]);
  expect(ledger).toMatchObject({
    reason: expect.stringContaining('stopped'),
    raw: 10_000,
    offsets: [{ firstOffset: 0, lastOffset: 9999 }],
  });
});

test('an altered value is told from the work of another version', async () => {
  const { status, stdout } = await auditAfter(
    `UPDATE messages SET altitude = 100 WHERE raw_offset IN (7, 8);
     UPDATE messages SET transform_version = 'older' WHERE raw_offset IN (8, 9);
     UPDATE messages SET raw = 'forged' WHERE raw_offset = 9`,
    `--sample=${LINE_COUNT}`,
  );
  expect(stdout).toContain('Ledger: BALANCED');
  expect(stdout).toContain('11997 match, 2 differ, 0 expired, 1 from another version');
  expect(stdout).toContain('partition 0, offset 7: altitude: the store has 100, the raw record gives 30000');
  expect(stdout).toContain('partition 0, offset 9: raw: the store has "forged"');
  expect(status).toBe(2);
});

test.each([
  ['its time is moved', 'UPDATE messages SET __time = __time + 86400000 WHERE raw_offset = 7'],
  ['Intake is emptied', 'DELETE FROM intake; UPDATE messages SET altitude = 100 WHERE raw_offset = 7'],
])('an altered message is found although %s', async (_how, statements) => {
  const { status, stdout } = await auditAfter(statements, `--sample=${LINE_COUNT}`);
  expect([status, stdout]).toEqual([2, expect.stringContaining('11999 match, 1 differ')]);
});
