import { pino } from 'pino';
import { rawEntry, receiverHeaders } from '../../ingest/raw-entry.js';
import { openTransformer } from '../../ingest/transform/open-transformer.js';
import { openEmbedded } from '../../src/store/duckdb/open-embedded.js';
import { ALL_TIME } from '../../src/store/fragments.js';
import { ALL_FIELDS, selectMessages } from '../../src/store/select-messages.js';
import { scratchFolder } from '../support/contrail.js';

const HEADERS = receiverHeaders({ id: 'roof', timezone: 'UTC', location: { latitude: 50, longitude: 4 } });
export const START_MS = Date.UTC(2023, 4, 1);

/** A position a second of one aircraft, so that whether it is confirmed depends on the transform's memory. */
export function positions(first, count, startMs = START_MS) {
  return Array.from({ length: count }, (_, index) => {
    const timeMs = startMs + (first + index) * 1000;
    const stamp = new Date(timeMs).toISOString().slice(0, -1).replaceAll('-', '/').replace('T', ',');
    const latitude = (50 + (first + index) / 1000).toFixed(5);
    return rawEntry(`MSG,3,1,1,4CA2D6,1,${stamp},${stamp},,30000,,,${latitude},4.50000,,,0,0,0,0`, HEADERS, timeMs);
  });
}

/** Gives a function that opens embedded stores, which are closed after each test. */
export function useEmbedded() {
  const opened = new Set();
  afterEach(() => Promise.all([...opened].map((each) => each.close())));

  return async ({ transform = openTransformer, clock = Date.now, ...given } = {}) => {
    const retention = { messageDays: null, rollUpDays: null };
    const defaults = { folder: scratchFolder(), memoryMb: 128, topic: 'adsb-raw', retention, queryTimeoutMs: 60_000 };
    const settings = { ...defaults, ...given };
    const { log, store, upkeep } = await openEmbedded(settings, pino({ level: 'silent' }), clock);
    if (transform) await log.startTransform(transform);
    const embedded = {
      log,
      store,
      upkeep,
      folder: settings.folder,
      reader: store.reader(),
      async messages() {
        const all = await selectMessages(store.reader(), { fields: ALL_FIELDS, period: ALL_TIME });
        return all.sort((a, b) => a.offset - b.offset);
      },
      async raw() {
        const all = [];
        for await (const records of log.readRaw(0, 0, Infinity)) all.push(...records);
        return all;
      },
      async close() {
        opened.delete(embedded);
        await log.close();
        await store.close();
      },
    };
    opened.add(embedded);
    return embedded;
  };
}
