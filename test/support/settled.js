import { Command } from 'commander';
import { pino } from 'pino';
import { backendSettings, openBackend } from '../../dist/src/cli/backend.js';
import { addSettings } from '../../dist/src/cli/setting.js';
import { messageCounts } from '../../dist/src/store/message-counts.js';
import { TABLES } from '../../dist/src/store/tables/tables.js';
import { until } from './until.js';

/** A new supervisor's first rows are slow to come on two loaded cores. */
const TIMEOUT_MS = 220_000;

/** The back end that a command would open with these flags. Close it. */
export function backendOf(flags) {
  const settings = addSettings(new Command(), backendSettings).parse(flags, { from: 'user' }).opts();
  return openBackend(settings, pino({ level: 'silent' }));
}

/** Waits until all that a `newPipeline()` has in its raw topic now can be queried in all five tables. */
export async function settled({ flags }) {
  const { log, store, close } = await backendOf(flags);
  const reader = store.reader();
  try {
    const { partitions } = await until(() => log.extent(), 'Kafka');
    const isTransformed = async () => {
      const now = await log.extent();
      return partitions.every(({ partition, endOffset }) => now.partitions[partition]?.transformedOffset >= endOffset);
    };
    await until(isTransformed, 'the transform to catch up', TIMEOUT_MS);

    const transformedMs = Date.now();
    for (const table of TABLES) {
      await until(async () => (await reader.storedUntilMs(table)) >= transformedMs, `table ${table.id}`, TIMEOUT_MS);
    }

    // A batch has one stamp, so only a count tells whether a roll-up has all of the last one.
    let wanted;
    await until(async () => {
      const counts = await messageCounts(reader);
      wanted ??= counts;
      return counts.every(({ count }, index) => count >= wanted[index].expected);
    }, 'the roll-ups to count every message');
  } finally {
    await close();
  }
}
