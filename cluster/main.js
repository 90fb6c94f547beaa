import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { DRUID_OVERLORD_URL, DRUID_URL, KAFKA_BROKERS, REPLICATED_KAFKA_BROKERS, stateFolder } from './addresses.js';
import { ALL_SERVICE_NAMES, pidOf, REPLICATED_KAFKA_NAMES, SERVICE_NAMES, start, stop } from './services.js';

const USAGE = `Runs Kafka and Druid on loopback. Needs Java 25 and Maven 3.10.

  node cluster/main.js up [--brokers 1|3] [SERVICE...]   start, and leave running
  node cluster/main.js down [SERVICE...]                 stop; the data stays
  node cluster/main.js run COMMAND...                    run a command on the cluster that is up, or else on a throwaway one

Services: ${SERVICE_NAMES.join(', ')}. State is kept in .cluster, or in $CONTRAIL_CLUSTER_DIR.
With --brokers 3, kafka stands for ${REPLICATED_KAFKA_NAMES.join(', ')}, which can also be named separately.`;

async function up(names) {
  await start(...names);
  const brokers = names.some((name) => REPLICATED_KAFKA_NAMES.includes(name))
    ? REPLICATED_KAFKA_BROKERS
    : KAFKA_BROKERS;
  console.error(`Up, with state and logs in ${stateFolder()}. Use it with:`);
  console.error(`  contrail serve --kafka ${brokers} --druid ${DRUID_URL} --druid-overlord ${DRUID_OVERLORD_URL}`);
}

/** In reverse, so that no service waits for one that has already gone. */
async function down(names, signal) {
  for (const name of names.toReversed()) await stop(name, signal);
}

async function run([command, ...args]) {
  const isThrowaway = SERVICE_NAMES.every((name) => pidOf(name) === null);
  const discard = async () => isThrowaway && down(ALL_SERVICE_NAMES, 'SIGKILL');
  if (isThrowaway) {
    process.env.CONTRAIL_CLUSTER_DIR = join(stateFolder(), 'throwaway');
    await discard();
    rmSync(stateFolder(), { recursive: true, force: true });
  }
  let child;
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => (child ? child.kill(signal) : discard().finally(() => process.exit(1))));
  }
  try {
    await start(...SERVICE_NAMES);
    child = spawn(command, args, { stdio: 'inherit' });
    const [status] = await once(child, 'exit');
    process.exitCode = status ?? 1;
  } finally {
    await discard();
  }
}

/** The services that `names` select, in start order. No names select a complete cluster. */
function selectServices(names, kafkaNames) {
  if (!names.every((name) => ALL_SERVICE_NAMES.includes(name))) throw new Error(USAGE);
  const selected = (names.length > 0 ? names : SERVICE_NAMES).flatMap((name) => (name === 'kafka' ? kafkaNames : name));
  return ALL_SERVICE_NAMES.filter((name) => selected.includes(name));
}

function parseUpArguments(args) {
  const options = { brokers: { type: 'string', default: '1' } };
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  if (!['1', '3'].includes(values.brokers)) throw new Error(`--brokers must be 1 or 3, got "${values.brokers}".`);
  return selectServices(positionals, values.brokers === '3' ? REPLICATED_KAFKA_NAMES : ['kafka']);
}

const [action, ...rest] = process.argv.slice(2);
try {
  if (action === 'up') await up(parseUpArguments(rest));
  else if (action === 'down') await down(selectServices(rest, ['kafka', ...REPLICATED_KAFKA_NAMES]));
  else if (action === 'run' && rest.length > 0) await run(rest);
  else throw new Error(USAGE);
} catch (error) {
  console.error(
    error.code === 'ENOENT' && error.syscall.startsWith('spawn') ? `${error.path} is not installed.` : error.message,
  );
  process.exitCode = 1;
}
