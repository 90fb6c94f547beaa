import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { listActions } from '../../ingest/operator-actions.js';
import { setPaused } from '../../ingest/transform-control.js';
import { table } from '../../src/store/fragments.js';
import { messageCounts } from '../../src/store/message-counts.js';
import { sql } from '../../src/store/sql.js';
import { ROLL_UPS } from '../../src/store/tables/tables.js';
import { scratchFolder } from '../support/contrail.js';
import { until } from '../support/until.js';
import { positions, useEmbedded } from './embedded.js';

const open = useEmbedded();
const unpack = (name) => gunzipSync(readFileSync(`test/fixtures/${name}.gz`));
const STORES = readdirSync('test/fixtures').flatMap((name) => /^(store-v\d+\.duckdb)\.gz$/.exec(name)?.[1] ?? []);

test('there is a fixture of the format that is written now', async () => {
  const { folder, close } = await open();
  await close();
  expect(STORES).toContain(readdirSync(folder)[0]);
});

test.each(STORES)('%s opens whole, and goes on from where it stopped', async (name) => {
  const folder = scratchFolder();
  writeFileSync(join(folder, name), unpack(name));
  const written = JSON.parse(unpack(`${name}.json`));
  const { log, reader, raw, messages } = await open({ folder });

  expect(await log.extent()).toEqual(written.extent);
  expect(JSON.parse(JSON.stringify(await raw()))).toEqual(written.raw);
  expect(await messages()).toMatchObject(written.messages);
  for (const rollUp of ROLL_UPS) {
    expect(await reader.rows(sql`SELECT * FROM ${table(rollUp, null)} ORDER BY ALL`)).toMatchObject(
      written.rollUps[rollUp.id],
    );
  }
  expect(await listActions(log.control)).toMatchObject([{ action: 'Paused the transform' }]);

  expect((await log.append(positions(0, 2), { source: 'fixture', firstSequence: 299 })).storedCount).toBe(1);
  await setPaused(log, false, 'operator', Date.now());
  await until(async () => (await messages()).length === written.raw.length + 1, 'the waiting lines');
  for (const rollUp of await messageCounts(reader)) expect(rollUp.count).toBe(rollUp.expected);
});
