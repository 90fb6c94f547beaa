import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { until } from './until.js';

export const CLI = resolve('dist/src/cli/main.js');
export const OPERATOR_TOKEN = 'the-operator-token-of-the-test-suite';
export const ON_CLUSTER = Boolean(process.env.TEST_CLUSTER);
export const KAFKA = '127.0.0.1:9092';
export const DRUID = 'http://127.0.0.1:8082';
export const OVERLORD = 'http://127.0.0.1:8081';

/** A new folder, removed when the test run ends. */
export function scratchFolder() {
  return mkdtempSync(join(process.env.TEST_SCRATCH ?? tmpdir(), 'contrail-'));
}

/** Topics and tables that nothing else uses, and the flags that point a command at them. */
export function newPipeline(name = `test-${randomUUID().slice(0, 8)}`) {
  const topics = Object.fromEntries(['raw', 'json', 'quality', 'control'].map((kind) => [kind, `${name}-${kind}`]));
  const kafkaFlags = [
    '--kafka',
    KAFKA,
    ...Object.entries(topics).flatMap(([kind, topic]) => [`--${kind}-topic`, topic]),
  ];
  const flags = [...kafkaFlags, '--druid', DRUID, '--druid-overlord', OVERLORD, '--table', name];
  return { name, topics, table: name, kafkaFlags, flags };
}

/** Starts a command. `stdout` and `stderr` grow as it runs; `exited` gives its status. */
export function startCommand(args, { env, input } = {}) {
  const child = spawn(process.execPath, [CLI, ...args], {
    env: { ...process.env, CONTRAIL_OPERATOR_TOKEN: OPERATOR_TOKEN, CONTRAIL_TOKEN: OPERATOR_TOKEN, ...env },
  });
  const command = {
    child,
    stdout: '',
    stderr: '',
    exited: once(child, 'close').then(([status]) => status),
    stop(signal = 'SIGTERM') {
      child.kill(signal);
      return command.exited;
    },
  };
  child.stdout.setEncoding('utf8').on('data', (text) => (command.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (command.stderr += text));
  // A command that refuses its input stops reading it.
  child.stdin.on('error', () => {}).end(input);
  return command;
}

/** Runs a command to its end. */
export async function runCommand(args, options) {
  const command = startCommand(args, options);
  const status = await command.exited;
  return { status, stdout: command.stdout, stderr: command.stderr };
}

/** Starts `contrail serve` on a free port and a new data folder, unless `args` name them, and waits until it is ready. */
export async function startServer(args = [], { env, ready = true } = {}) {
  const data = scratchFolder();
  const server = startCommand(['serve', ...args], { env: { CONTRAIL_PORT: '0', CONTRAIL_DATA: data, ...env } });
  const check = async () => {
    if (server.child.exitCode !== null) return true;
    server.url ??= /(http:\/\/\S+)\/graphql/.exec(server.stdout)?.[1];
    return server.url && (!ready || (await fetch(`${server.url}/readyz`)).ok);
  };
  await until(check, 'the server to be ready').catch(() => server.stop('SIGKILL'));
  if (server.child.exitCode !== null || server.child.killed) throw new Error(`serve did not start:\n${server.stderr}`);
  return Object.assign(server, { data });
}
