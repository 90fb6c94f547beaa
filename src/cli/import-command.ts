import { Command } from 'commander';
import { backendSettings } from './backend.js';
import type { ImportSettings } from './input/import-files.js';
import { receiverSettings } from './input/receiver-settings.js';
import { addSettings, httpUrl, setting, timeRange } from './setting.js';

const EXAMPLES = `
Examples:
  contrail import monday.sbs tuesday.sbs.gz --receiver roof --timezone Europe/Dublin --location 53.42,-6.27
  xz -dc old.sbs.xz | contrail import - --receiver roof --timezone UTC --kafka 127.0.0.1:9092
  contrail import no-stamps.sbs --receiver roof --during 2024-05-01T10:00:00Z/2024-05-01T11:00:00Z

Lines go to --server, to --kafka, or else to the data folder, through its server if one is running.
Lines that the receiver already has are skipped: recordings may overlap, and an import may be repeated.`;

export function importCommand(): Command {
  const command = new Command('import')
    .description("load a receiver's SBS recordings, and exit once they are stored")
    .argument('<file...>', 'plain or gzip; - for standard input')
    .addHelpText('after', EXAMPLES)
    .action(async (paths: string[], settings: ImportSettings) => {
      const { importFiles } = await import('./input/import-files.js');
      await importFiles(paths, settings);
    });
  return addSettings(command, [
    ...receiverSettings({ required: true }),
    setting('--timezone <zone>', "the zone of the recording's stamps: an IANA name, UTC or an offset"),
    setting('--during <from/to>', 'when a recording with no stamps was made', timeRange),
    setting('--server <url>', 'send to this server, with the token in CONTRAIL_TOKEN', httpUrl).conflicts('kafka'),
    ...backendSettings,
  ]);
}
