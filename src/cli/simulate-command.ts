import { Command, InvalidArgumentError, Option } from 'commander';
import { SIMULATION_DEFAULTS as DEFAULTS } from '../../ingest/simulator/simulation-defaults.js';
import { kafkaSettings } from './kafka-settings.js';
import { addSettings, httpUrl, location, timeRange, wholeNumber } from './setting.js';
import type { SimulateSettings } from './simulate/run-simulation.js';

const HELP = `
Without --during it runs in real time until stopped. Without a destination, all receivers' lines go to standard
output. Times are UTC. CONTRAIL_KAFKA and CONTRAIL_SERVER are ignored: only a flag sends made-up aircraft to a store.

Examples:
  contrail simulate --receivers 1 | head
  contrail simulate --during 2026-07-14T00:00:00Z/2026-07-14T06:00:00Z --rate 0.1 --out recordings
  contrail simulate --listen 30003 --center 35.55,139.78
  CONTRAIL_TOKEN=... contrail simulate --aircraft 200 --receivers 8 --server http://127.0.0.1:4000`;

export function simulateCommand(): Command {
  const { latitude, longitude } = DEFAULTS.center;
  const command = new Command('simulate')
    .description('make up seeded, realistic SBS traffic from any number of receivers')
    .option('--seed <number>', 'the same seed and flags give the same lines', wholeNumber(0, 2 ** 32 - 1), 1)
    .option('--aircraft <count>', 'the fleet; about half is heard', wholeNumber(1, 100_000), DEFAULTS.aircraftCount)
    .option('--receivers <count>', 'how many listen', wholeNumber(1, 5000), DEFAULTS.receivers)
    .addOption(
      new Option('--center <lat,lon>', 'of the region')
        .argParser(location)
        .default(DEFAULTS.center, `${latitude},${longitude}`),
    )
    .option('--radius <km>', 'of the region', wholeNumber(50, 20_000), DEFAULTS.radiusKm)
    .option('--rate <share>', "of a real transponder's seven broadcasts a second", share, DEFAULTS.rate)
    .option('--during <from/to>', 'this range, as fast as it can be written', timeRange)
    .option('--out <dir>', 'write a file for each receiver')
    .addOption(
      new Option('--listen <port>', 'serve each receiver on a port of 127.0.0.1, counting up from this one')
        .argParser(wholeNumber(0, 60_000))
        .conflicts('during'),
    )
    .option('--server <url>', 'send to this server, with the token in CONTRAIL_TOKEN', httpUrl)
    .addHelpText('after', HELP)
    .action(async (settings: SimulateSettings) => {
      const { runSimulation } = await import('./simulate/run-simulation.js');
      const kafka = command.getOptionValueSource('kafka') === 'cli' ? settings.kafka : undefined;
      await runSimulation({ ...settings, kafka });
    });
  return addSettings(command, kafkaSettings);
}

function share(text: string): number {
  if (Number(text) > 0 && Number(text) <= 1) return Number(text);
  throw new InvalidArgumentError('Give a number above 0, up to 1.');
}
