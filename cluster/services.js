import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, mkdirSync, openSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { HOST, stateFolder } from './addresses.js';
import { druidServices } from './druid-services.js';
import { kafkaService, replicatedKafkaServices } from './kafka-service.js';

const SERVICES = { kafka: kafkaService, ...replicatedKafkaServices, ...druidServices };

/** The default cluster: one broker, and Druid. */
export const SERVICE_NAMES = ['kafka', ...Object.keys(druidServices)];
/** These replace `kafka` with `--brokers 3`. */
export const REPLICATED_KAFKA_NAMES = Object.keys(replicatedKafkaServices);
export const ALL_SERVICE_NAMES = Object.keys(SERVICES);

/** Six JVMs that start at once on two busy cores take minutes. */
const PATIENCE_MS = 6 * 60_000;
/** The Indexer would wait minutes for its tasks. What they have not published is read from Kafka again. */
const LINGER_MS = 45_000;
/** An Indexer fails to start if ZooKeeper drops what its killed forerunner had announced at just that moment. */
const RELAUNCHES = 2;
const RELAUNCH_PAUSE_MS = 2000;
const POLL_MS = 250;

/** Starts those of the services that do not run, and resolves once all of them serve. */
export async function start(...names) {
  for (const name of names) if (pidOf(name) === null) await launch(name);
  let relaunchesLeft = RELAUNCHES;
  for (const name of names) {
    await waitUntil(`${name} did not become ready: see ${logOf(name)}`, async () => {
      const ended = names.find((other) => pidOf(other) === null);
      if (ended && relaunchesLeft-- === 0) throw new Error(`${ended} ended while starting: see ${logOf(ended)}`);
      if (ended) {
        await sleep(RELAUNCH_PAUSE_MS);
        await launch(ended);
      }
      return SERVICES[name].isReady(logOf(name));
    });
  }
}

/** Resolves once the service is gone. SIGKILL makes it a crash, which is also what ends one that lingers. */
export async function stop(name, signal = 'SIGTERM') {
  const pid = pidOf(name);
  if (pid !== null) {
    process.kill(pid, signal);
    const killAtMs = Date.now() + LINGER_MS;
    await waitUntil(`${name} did not stop`, () => {
      if (pidOf(name) === null) return isPortFree(name);
      if (Date.now() > killAtMs) process.kill(pid, 'SIGKILL');
      return false;
    });
  }
  rmSync(pidFileOf(name), { force: true });
}

export async function restart(name, signal) {
  await stop(name, signal);
  await start(name);
}

/** Null unless the service runs. A process that has only inherited its id does not count. */
export function pidOf(name) {
  if (!existsSync(pidFileOf(name))) return null;
  const pid = Number(readFileSync(pidFileOf(name), 'utf8'));
  return commandLineOf(pid).includes(markOf(name)) ? pid : null;
}

async function launch(name) {
  if (!(await isPortFree(name))) {
    throw new Error(`Port ${SERVICES[name].port}, which ${name} needs, is in use. Is another cluster running?`);
  }
  mkdirSync(folderOf(name), { recursive: true });
  const args = SERVICES[name].prepare(folderOf(name));
  if (existsSync(logOf(name))) renameSync(logOf(name), `${logOf(name)}.previous`);
  const log = openSync(logOf(name), 'w');
  const logging = `-Dlog4j2.configurationFile=${join(import.meta.dirname, 'log4j2.xml')}`;
  const child = spawn('java', [markOf(name), logging, '-XX:+ExitOnOutOfMemoryError', ...args], {
    cwd: folderOf(name),
    detached: true,
    stdio: ['ignore', log, log],
  });
  closeSync(log);
  await once(child, 'spawn');
  writeFileSync(pidFileOf(name), String(child.pid));
  child.unref();
  // The launcher may execute itself anew, and has no command line for that moment.
  await sleep(POLL_MS);
}

function commandLineOf(pid) {
  if (process.platform !== 'linux') return spawnSync('ps', ['-ww', '-o', 'args=', '-p', pid]).stdout.toString();
  try {
    return readFileSync(`/proc/${pid}/cmdline`, 'utf8');
  } catch {
    return '';
  }
}

function isPortFree(name) {
  return new Promise((resolve) => {
    const server = createServer().once('error', () => resolve(false));
    server.listen(SERVICES[name].port, HOST, () => server.close(() => resolve(true)));
  });
}

async function waitUntil(failure, condition) {
  const deadlineMs = Date.now() + PATIENCE_MS;
  while (!(await condition())) {
    if (Date.now() > deadlineMs) throw new Error(failure);
    await sleep(POLL_MS);
  }
}

const folderOf = (name) => join(stateFolder(), name);
const logOf = (name) => join(folderOf(name), 'log');
const pidFileOf = (name) => join(folderOf(name), 'pid');
const markOf = (name) => `-Dcontrail.service=${folderOf(name)}`;
