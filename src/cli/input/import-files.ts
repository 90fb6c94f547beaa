import { parseZone } from '../../../ingest/import/parse-zone.js';
import { type Dating, type ImportPlan, planImport } from '../../../ingest/import/plan-import.js';
import { Recording } from '../../../ingest/import/recording.js';
import { runImport } from '../../../ingest/import/run-import.js';
import { receiverHeaders } from '../../../ingest/raw-entry.js';
import { createLogger } from '../create-logger.js';
import { pastPeriod } from '../past-period.js';
import { badSetting, type TimeRangeText } from '../setting.js';
import { importSummary } from './import-summary.js';
import { type DestinationSettings, openDestination } from './open-destination.js';
import { ProgressBar } from './progress-bar.js';
import type { ReceiverSettings } from './receiver-settings.js';

export interface ImportSettings extends DestinationSettings, ReceiverSettings {
  timezone?: string;
  during?: TimeRangeText;
}

export async function importFiles(paths: readonly string[], settings: ImportSettings): Promise<void> {
  if (settings.during && paths.length > 1) throw badSetting('--during dates one recording: import them one at a time.');
  const dating = datingOf(settings);

  // All are looked at first, so that a wrong file among them stops the import before anything is stored.
  const plans: ImportPlan[] = [];
  for (const path of paths) {
    const recording = await Recording.open(path);
    const plan = await planImport(recording, dating, Date.now());
    if (plan) plans.push(plan);
    else await recording.close().then(() => console.log(`${recording.name}: no lines`));
  }

  const headers = receiverHeaders({ id: settings.receiver, location: settings.location, timezone: settings.timezone });
  const { destination, close } = await openDestination(settings, headers, createLogger({ logLevel: 'warn' }));
  try {
    for (const plan of plans) {
      const bar = new ProgressBar(plan.recording.name, process.stderr);
      const tally = await runImport(plan, {
        destination,
        headers,
        onProgress: ({ storedCount, skippedCount, lineCount }) => bar.show(storedCount + skippedCount, lineCount),
        onRetry: ({ message }) => bar.say(`${message} Trying again.`),
      }).finally(() => bar.clear());
      console.log(importSummary(plan, tally));
    }
  } finally {
    await Promise.all([close(), ...plans.map(({ recording }) => recording.close())]);
  }
}

function datingOf({ timezone, during }: ImportSettings): Dating {
  const zone = timezone === undefined ? undefined : parseZone(timezone);
  if (zone === null) {
    throw badSetting(
      `--timezone takes an IANA name such as Asia/Tokyo, UTC, or an offset such as +05:30, and not "${timezone}".`,
    );
  }
  return { timezone: zone, during: during && pastPeriod(during, Date.now()) };
}
