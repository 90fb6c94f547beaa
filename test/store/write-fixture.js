// Writes a small store, and what is in it, for every later version to open. Run it once for each new store format,
// and keep the fixtures of the formats before: npm run build && node test/store/write-fixture.js
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { pino } from 'pino';
import { rawEntry, receiverHeaders } from '../../dist/ingest/raw-entry.js';
import { Simulation } from '../../dist/ingest/simulator/simulation.js';
import { setPaused } from '../../dist/ingest/transform-control.js';
import { openTransformer } from '../../dist/ingest/transform/open-transformer.js';
import { openEmbedded } from '../../dist/src/store/duckdb/open-embedded.js';
import { ALL_TIME, table } from '../../dist/src/store/fragments.js';
import { ALL_FIELDS, selectMessages } from '../../dist/src/store/select-messages.js';
import { sql } from '../../dist/src/store/sql.js';
import { ROLL_UPS } from '../../dist/src/store/tables/tables.js';

const PERIOD = { fromMs: Date.UTC(2024, 0, 1), toMs: Date.UTC(2024, 0, 1, 0, 5) };
const LINES = 300;
const WAITING_LINES = 5;

const folder = mkdtempSync(join(tmpdir(), 'contrail-fixture-'));
// With a retention, upkeep saves the transform's memory.
const retention = { messageDays: 1, rollUpDays: null };
const settings = { folder, memoryMb: 128, topic: 'adsb-raw', retention, queryTimeoutMs: 60_000 };
const { log, store, upkeep } = await openEmbedded(settings, pino(), () => PERIOD.toMs);
await log.startTransform(openTransformer);

const simulation = new Simulation({ seed: 1, startMs: PERIOD.fromMs, aircraftCount: 8, rate: 0.2, flawShare: 0.03 });
const entries = [...simulation.batches(PERIOD)]
  .flatMap(({ lines }) => lines)
  .map(({ text, receiver, readAtMs }) => rawEntry(text, receiverHeaders(receiver), readAtMs));
await log.append(entries.slice(0, LINES), { source: 'fixture', firstSequence: 0 });
await upkeep();
await log.append([
  { key: null, value: Buffer.from([0, 255]), headers: [{ key: 'a', value: null }], timestampMs: PERIOD.toMs },
]);
await setPaused(log, true, 'operator', PERIOD.toMs);
await log.append(entries.slice(LINES, LINES + WAITING_LINES));

const contents = { raw: [], rollUps: {}, extent: await log.extent() };
for await (const records of log.readRaw(0, 0, Infinity)) contents.raw.push(...records);
contents.messages = await selectMessages(store.reader(), { fields: ALL_FIELDS, period: ALL_TIME });
for (const rollUp of ROLL_UPS) {
  contents.rollUps[rollUp.id] = await store.reader().rows(sql`SELECT * FROM ${table(rollUp, null)} ORDER BY ALL`);
}
await log.close();
await store.close();

const [name] = readdirSync(folder);
const fixture = join(import.meta.dirname, '../fixtures', name);
writeFileSync(`${fixture}.gz`, gzipSync(readFileSync(join(folder, name))), { flag: 'wx' });
writeFileSync(`${fixture}.json.gz`, gzipSync(JSON.stringify(contents)));
rmSync(folder, { recursive: true });
