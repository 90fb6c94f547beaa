import { pipeline } from 'node:stream/promises';
import { Command, Option } from 'commander';
import { ContrailError } from '../model/contrail-error.js';
import type { Ask } from './audit/ask.js';
import { type ExportFormat, exportLines, type ExportScope, scopeOfFlight } from './audit/export-lines.js';
import { apiSettings, type ApiSettings, withApi } from './audit/with-api.js';
import { addSettings, timeRange, type TimeRangeText } from './setting.js';

interface ExportSettings extends ApiSettings {
  flight?: string;
  during?: TimeRangeText;
  address?: string[];
  receiver?: string[];
  format: ExportFormat;
}

const HELP = `
NDJSON holds every message with its lineage. SBS holds the accepted lines with their settled times in UTC,
so that "contrail import --timezone UTC" reads it.

Examples:
  contrail export --flight FLIGHT_ID > flight.ndjson
  contrail export --during 2026-07-14T00:00:00Z/2026-07-15T00:00:00Z --receiver roof --format sbs > roof.sbs`;

export function exportCommand(): Command {
  const command = new Command('export')
    .description('write the messages behind a flight or a range to standard output')
    .addOption(new Option('--flight <id>', 'the messages of this flight').conflicts(['during', 'address']))
    .addOption(new Option('--during <from/to>', 'the messages of this range').argParser(timeRange))
    .option('--address <hex...>', 'only about these aircraft')
    .option('--receiver <id...>', 'only from these receivers')
    .addOption(new Option('--format <format>', 'what to write').choices(['ndjson', 'sbs']).default('ndjson'))
    .addHelpText('after', HELP)
    .action((settings: ExportSettings) =>
      withApi(settings, async (ask) => {
        const { during, filter } = await scopeOf(ask, settings);
        const scope = { during, filter: { ...filter, receiverIds: settings.receiver } };
        await pipeline(exportLines(ask, scope, settings.format), process.stdout).catch(unlessReaderLeft);
      }),
    );
  return addSettings(command, apiSettings);
}

/** A reader such as `head` may close the pipe when it has enough. */
function unlessReaderLeft(error: NodeJS.ErrnoException): void {
  if (error.code !== 'EPIPE') throw error;
}

async function scopeOf(ask: Ask, { flight, during, address }: ExportSettings): Promise<ExportScope> {
  if (flight !== undefined) return scopeOfFlight(ask, flight);
  if (during) return { during, filter: { addresses: address } };
  throw new ContrailError('BAD_USER_INPUT', 'Say what to export, with --flight or --during.');
}
