import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createImportDestination } from '../../ingest/import/import-destination.js';
import { parseZone } from '../../ingest/import/parse-zone.js';
import { planImport } from '../../ingest/import/plan-import.js';
import { Recording } from '../../ingest/import/recording.js';
import { runImport } from '../../ingest/import/run-import.js';
import { receiverHeaders } from '../../ingest/raw-entry.js';
import { scratchFolder } from '../support/contrail.js';

export const toFileContent = (lines) => `${lines.join('\n')}\n`;

/** Imports a file's content into `backend`, a log and a store. `fault` wraps the destination's `send`. */
export async function importInto(backend, content, options) {
  const { receiver, timezone = 'UTC', during, fault = (send) => send, onRetry = () => {} } = options;
  const path = join(scratchFolder(), 'recording');
  writeFileSync(path, content);
  const recording = await Recording.open(path);
  try {
    const plan = await planImport(recording, { timezone: timezone && parseZone(timezone), during }, Date.now());
    const headers = receiverHeaders({ id: receiver });
    const real = createImportDestination(backend, headers, 'test');
    const destination = { ...real, send: fault(real.send) };
    return await runImport(plan, { destination, headers, onProgress() {}, onRetry });
  } finally {
    await recording.close();
  }
}
