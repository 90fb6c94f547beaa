// Every benchmark, one after another: about two hours. `npm run bench -- transform import` runs some of them.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { Argument, Command } from 'commander';

const ON_CLUSTER = ['cluster/main.js', 'run', process.execPath];
const PARTS = {
  live: ['bench/live.js'],
  soak: ['bench/live.js', 'soak'],
  latency: [...ON_CLUSTER, 'bench/live.js', 'latency'],
  isolation: ['bench/isolation.js'],
  tracks: ['bench/tracks.js'],
  import: ['bench/import.js'],
  transform: [...ON_CLUSTER, 'bench/transform.js'],
  'history-duckdb': ['bench/history.js', '--store', 'duckdb'],
  'history-druid': [...ON_CLUSTER, 'bench/history.js'],
  'features-duckdb': ['bench/features.js'],
  'features-druid': [...ON_CLUSTER, 'bench/features.js', '--cluster'],
};

const command = new Command()
  .addArgument(new Argument('[parts...]').choices(Object.keys(PARTS)))
  .option('--scale <factor>', 'of every input', '1')
  .option('--seed <number>', 'of the simulator', String(Date.now() % 100_000))
  .parse();
const { scale, seed } = command.opts();

for (const part of command.args.length > 0 ? command.args : Object.keys(PARTS)) {
  console.log(`\n=== ${part}, seed ${seed}, scale ${scale}`);
  const args = [...PARTS[part], '--scale', scale, '--seed', seed];
  const { status } = spawnSync(process.execPath, args, { cwd: join(import.meta.dirname, '..'), stdio: 'inherit' });
  if (status !== 0) process.exitCode = 1;
}
