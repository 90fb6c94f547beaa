import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pino } from 'pino';
import { liveLine } from '../../ingest/delivery/batch.js';
import { Spool } from '../../ingest/feed/spool.js';
import { scratchFolder } from '../support/contrail.js';

const BATCH = { lines: [liveLine(Buffer.from('MSG'), 1)], origin: { source: 'a', firstSequence: 0 }, batchIndex: 1 };

let directory, warnings;
beforeEach(() => {
  directory = scratchFolder();
  warnings = [];
});

const openSpool = () => new Spool(directory, Infinity, pino({}, { write: (line) => warnings.push(line) }));

test('the journal is written to disk only while lines are spooled', () => {
  const spool = openSpool();
  spool.journal.write(() => 'in memory');
  expect(readdirSync(directory)).toEqual([]);

  spool.put(BATCH);
  expect(openSpool().journal.read()).toBe('in memory');
  spool.journal.write(() => 'with a backlog');
  expect(openSpool().journal.read()).toBe('with a backlog');
  expect(warnings).toEqual([]);
});

test('a journal that cannot be read or written is logged, and does not stop the spool', () => {
  writeFileSync(join(directory, 'journal.json'), '{');
  mkdirSync(join(directory, 'journal.json.tmp'));
  const spool = openSpool();
  expect(spool.journal.read()).toBeNull();
  spool.journal.write(() => 'value');
  spool.put(BATCH);
  expect(spool.hasBacklog).toBe(true);
  expect(warnings).toEqual([expect.stringContaining('cannot be read'), expect.stringContaining('cannot be written')]);
});
