import { openEmbedded } from '../../src/store/duckdb/open-embedded.js';

export function openTestStore(folder, logger) {
  const retention = { messageDays: null, rollUpDays: null };
  return openEmbedded(
    { folder, memoryMb: 256, topic: 'adsb-raw', retention, queryTimeoutMs: 60_000 },
    logger,
    Date.now,
  );
}
