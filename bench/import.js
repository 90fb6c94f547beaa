// `contrail import` into the embedded store, beside DuckDB alone appending the same finished rows; and its memory.
// node bench/import.js [--scale 1] [--seed 1]
import { appendFileSync, mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { DuckDBInstance } from '@duckdb/node-api';
import { BATCH_LINES } from '../dist/ingest/delivery/batch.js';
import { Simulation } from '../dist/ingest/simulator/simulation.js';
import { openDatabase } from '../dist/src/store/duckdb/open-database.js';
import { TableAppender } from '../dist/src/store/duckdb/table-appender.js';
import { createStatement } from '../dist/src/store/duckdb/table-statements.js';
import { columnsOf } from '../dist/src/store/tables/columns.js';
import { MESSAGES } from '../dist/src/store/tables/tables.js';
import { measureCommand } from './measure-command.js';

const LINES_AT_SCALE_1 = 3_000_000;
const START_MS = Date.UTC(2024, 4, 1);

const { values } = parseArgs({
  options: { scale: { type: 'string', default: '1' }, seed: { type: 'string', default: '1' } },
});
const lineCount = Math.round(LINES_AT_SCALE_1 * Number(values.scale));
const scratch = mkdtempSync(join(tmpdir(), 'contrail-bench-'));

function record(count) {
  const path = join(scratch, `${count}.sbs`);
  const simulation = new Simulation({ seed: Number(values.seed), startMs: START_MS, aircraftCount: 150, receivers: 1 });
  let leftCount = count;
  for (const { lines } of simulation.batches({ fromMs: START_MS, toMs: Infinity })) {
    appendFileSync(
      path,
      lines
        .slice(0, leftCount)
        .map(({ text }) => `${text}\r\n`)
        .join(''),
    );
    if ((leftCount -= lines.length) <= 0) break;
  }
  const { latitude, longitude } = simulation.receivers[0].location;
  return [path, '--receiver=bench', '--timezone=UTC', `--location=${latitude},${longitude}`];
}

/** The whole command, from its start to its exit. */
async function contrail(count) {
  const data = join(scratch, `data-${count}`);
  const { ms, cpuSeconds, peakMb } = await measureCommand(['import', ...record(count), `--data=${data}`]);
  const files = readdirSync(data).map((name) => join(data, name));
  return {
    seconds: ms / 1000,
    cpuSeconds,
    peakMb,
    storedBytes: files.reduce((sum, file) => sum + statSync(file).size, 0),
    file: files.find((file) => file.endsWith('.duckdb')),
  };
}

/** Appends by column, as Contrail does. Only that and the commits are timed: the rows are read from the store that the import made. */
async function duckDbAlone(importedFile) {
  const source = await (await DuckDBInstance.create(importedFile, { access_mode: 'READ_ONLY' })).connect();
  const target = await (await openDatabase({ folder: join(scratch, 'alone'), memoryMb: 4096 })).connect();
  await target.run(createStatement(MESSAGES));
  const columns = columnsOf(MESSAGES).map(({ type }, at) => ({
    kind: type === 'string' ? 'text' : 'number',
    of: (row) => row[at],
  }));
  const appender = new TableAppender(MESSAGES.id, columns);
  const spent = { seconds: 0, cpuSeconds: 0 };
  for (let first = 0; first < lineCount; first += BATCH_LINES) {
    const result = await source.runAndReadAll(
      `FROM ${MESSAGES.id} WHERE raw_offset >= ${first} AND raw_offset < ${first + BATCH_LINES}`,
    );
    const rows = result.getRows().map((row) => row.map((value) => (typeof value === 'bigint' ? Number(value) : value)));
    const [startMs, startUsage] = [performance.now(), process.cpuUsage()];
    await target.run('BEGIN');
    await appender.append(target, rows);
    await target.run('COMMIT');
    const { user, system } = process.cpuUsage(startUsage);
    spent.seconds += (performance.now() - startMs) / 1000;
    spent.cpuSeconds += (user + system) / 1e6;
  }
  return spent;
}

try {
  const tenth = await contrail(Math.round(lineCount / 10));
  const whole = await contrail(lineCount);
  const alone = await duckDbAlone(whole.file);
  const rates = ({ seconds, cpuSeconds }) => ({
    'lines a second': Math.round(lineCount / seconds),
    'lines per CPU-second': Math.round(lineCount / cpuSeconds),
  });
  const times = (ratio) => `${ratio.toFixed(2)}x`;
  console.log(`${lineCount.toLocaleString('en')} lines`);
  console.table({ 'contrail import': rates(whole), 'DuckDB alone': rates(alone) });
  console.log(
    `Speed: ${times(alone.seconds / whole.seconds)} DuckDB alone, ${times(alone.cpuSeconds / whole.cpuSeconds)} by CPU time (target 0.5x or more)`,
  );
  console.log(
    `Memory: ${Math.round(whole.peakMb)} MB, ${times(whole.peakMb / tenth.peakMb)} that at a tenth of the input (target under 1.5x)`,
  );
  console.log(
    `Stored: ${Math.round(whole.storedBytes / lineCount)} bytes a message, with the raw log and the roll-ups`,
  );
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
