import { createHash } from 'node:crypto';
import { Memory } from '../../ingest/transform/memory.js';
import { openTransformer } from '../../ingest/transform/open-transformer.js';
import { NotingRecall } from '../../ingest/transform/recall.js';
import { transformRecord } from '../../ingest/transform/transform-record.js';
import { TRANSFORM_VERSION } from '../../ingest/transform/transform-version.js';
import { verifyMessages } from '../../ingest/audit/verify-messages.js';
import { rawEntry } from '../../ingest/raw-entry.js';
import { useEmbedded } from '../store/embedded.js';
import { line, NOON_MS, record, transformAll } from './example-lines.js';
import { oddRecords } from './odd-records.js';

/** When the output changes, raise TRANSFORM_VERSION and add its hash. Never edit a hash that has been released. */
const OUTPUT_HASHES = {
  1: 'f2e424b1b2c9dcb279850f05b4461b106868aa394adb264e55aae80a0a001e11',
  2: '7da32828c305111377268c7cc8ab85d43e8e8a9af0c5d4233297d4eb049013e3',
};

const openStore = useEmbedded();

function hashMessages(messages) {
  const hash = createHash('sha256');
  for (const message of messages) hash.update(JSON.stringify(message, Object.keys(message).sort()));
  return hash.digest('hex');
}

function openVersion1Transformer() {
  const memory = new Memory(null);
  const openRecall = (message) => new NotingRecall(memory, message);
  return { apply: (rawRecord) => transformRecord(rawRecord, openRecall, '1'), save: () => memory.save() };
}

test('the transform’s output changes only with its version', () => {
  expect(hashMessages(transformAll(oddRecords(1, 10_000)))).toBe(OUTPUT_HASHES[TRANSFORM_VERSION]);
});

test('version 1 can still be run, and gives the output that was released', () => {
  expect(hashMessages(oddRecords(1, 10_000).map(openVersion1Transformer().apply))).toBe(OUTPUT_HASHES[1]);
});

test('rows of version 1 verify as MATCHES, and as DIFFERS once altered', async () => {
  const { log, messages } = await openStore({ transform: openVersion1Transformer });
  const lines = [line({ altitude: 1000 }), line({ kind: 'msg' }), line({ altitude: '1e3' }), 'not SBS'];
  await log.append(lines.map((text) => rawEntry(text, [], NOON_MS)));
  const rows = await messages();
  expect(rows.map((row) => row.failedChecks > 0)).toEqual([false, true, true, true]);

  const verifications = await verifyMessages(log, [...rows, { ...rows[0], altitudeFt: 2000 }]);
  expect(verifications.map(({ outcome }) => outcome)).toEqual([...lines.map(() => 'MATCHES'), 'DIFFERS']);
});

test('a checkpoint that version 1 saved is restored', () => {
  const streamState = [null, [], [[NOON_MS, 53, -6]]];
  const checkpoint = JSON.stringify({ version: '1', streams: [[['4CA2D6 roof', streamState]], []], zones: [[], []] });
  expect(openTransformer(checkpoint).apply(record(line({ latitude: 53, longitude: -6 }))).confirmed).toBe(true);
});
