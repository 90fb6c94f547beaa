import { Command } from 'commander';
import { backendSettings } from './backend.js';
import { logLevelSetting } from './create-logger.js';
import { feedSettings } from './input/feed-settings.js';
import { openLineageSettings } from './open-lineage-settings.js';
import type { ServeSettings } from './serve.js';
import { serverSettings } from './server-settings.js';
import { addSettings, switchSetting } from './setting.js';

const EXAMPLES = `
Examples:
  contrail serve --demo
  contrail serve --from 127.0.0.1:30003 --receiver roof --location 53.42,-6.27
  contrail serve --kafka 127.0.0.1:9092 --druid http://127.0.0.1:8888`;

export function serveCommand(): Command {
  const command = new Command('serve')
    .description('run the API, the map and the transform')
    .addHelpText('after', EXAMPLES)
    .action(async (settings: ServeSettings) => {
      const { serve } = await import('./serve.js');
      await serve(settings);
    });
  return addSettings(command, [
    switchSetting('--demo', 'run simulated receivers on a throwaway store, in place of --data'),
    switchSetting('--no-ingest', 'run the API alone, and leave the transform and the supervisors to other processes'),
    ...feedSettings({ required: false }),
    ...serverSettings,
    ...backendSettings,
    ...openLineageSettings,
    logLevelSetting,
  ]);
}
