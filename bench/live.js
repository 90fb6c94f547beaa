// Live subscriptions and queries against their peers. Run `node bench/live.js --help`.
import { Argument, Command } from 'commander';
import { fanOut } from './live/fan-out.js';
import { latency } from './live/latency.js';
import { aircraftQueries, airspaceQueries } from './live/queries.js';
import { soak } from './live/soak.js';

const QUICK_PARTS = {
  'one-viewport': (options) => fanOut(options, { isVaried: false, target: 15 }),
  'random-viewports': (options) => fanOut(options, { isVaried: true, target: 10 }),
  'airspace-100': (options) => airspaceQueries(options, { size: 100 }),
  'airspace-5000': (options) => airspaceQueries(options, { size: 5000 }),
  'one-aircraft': aircraftQueries,
};
const PARTS = {
  ...QUICK_PARTS,
  soak,
  latency,
};

const command = new Command()
  .description(
    'By default all parts but `soak`, which takes ten minutes, and `latency`, which needs `npm run cluster`.',
  )
  .addArgument(new Argument('[parts...]').choices(Object.keys(PARTS)))
  .option('--scale <factor>', 'of the sockets, and in `soak` and `latency` of the aircraft', Number, 1)
  .option('--seed <number>', 'of the aircraft and viewports', Number, Date.now() % 100_000)
  .option('--seconds <number>', 'to measure each server for, after as long a warm-up', Number, 8)
  .option('--soak-seconds <number>', 'to run `soak` for', Number, 600)
  .option('--soak-lines <number>', 'a second, that `soak` feeds the sky', Number, 10_000)
  .parse();
const options = command.opts();

const shown = (value) => value.toLocaleString('en', { maximumFractionDigits: value < 100 ? 2 : 0 });

console.log(`Seed ${options.seed}, scale ${options.scale}, Node ${process.version}`);
for (const part of command.args.length > 0 ? command.args : Object.keys(QUICK_PARTS)) {
  const result = await PARTS[part](options);
  if (result.peer) {
    const { unit, contrail, peerName, peer, target } = result;
    const ratio = `${shown(contrail / peer)}x ${peerName} (target ${target}x)`;
    console.log(`${part}: ${ratio}: ${shown(contrail)} against ${shown(peer)} ${unit}`);
  } else {
    console.log(`${part}:`);
    for (const [name, value] of Object.entries(result)) console.log(`  ${name}: ${shown(value)}`);
  }
}
