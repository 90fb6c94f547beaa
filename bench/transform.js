// The transform from Kafka to Kafka, beside the Flink SQL job that it replaces and plain kafkajs.
// On Linux, with a JDK: node cluster/main.js run node bench/transform.js [--scale 1] [--seed 1]
import { execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { Kafka, logLevel } from 'kafkajs';
import { pino } from 'pino';
import { KAFKA_BROKERS } from '../cluster/addresses.js';
import { fetchJars } from '../cluster/fetch-jars.js';
import { rawEntry, receiverHeaders } from '../dist/ingest/raw-entry.js';
import { Simulation } from '../dist/ingest/simulator/simulation.js';
import { openKafkaLog } from '../dist/src/cli/kafka-settings.js';

/** Only the second half is timed, so each contender has a million lines and more to warm up on. */
const LINES_AT_SCALE_1 = 3_000_000;
const PARTITION_COUNT = 3;
const SAMPLE_MS = 50;
const CLOCK_TICKS_PER_SECOND = 100;

const { values } = parseArgs({
  options: { scale: { type: 'string', default: '1' }, seed: { type: 'string', default: '1' } },
});
const lineCount = Math.round(LINES_AT_SCALE_1 * Number(values.scale));
const prefix = `bench-${randomUUID().slice(0, 8)}`;
const scratch = mkdtempSync(join(tmpdir(), 'contrail-bench-'));
const here = (...path) => join(import.meta.dirname, ...path);
const admin = new Kafka({ brokers: [KAFKA_BROKERS], logLevel: logLevel.NOTHING }).admin();

const CONTENDERS = {
  contrail: (input, output) => [
    process.execPath,
    here('../dist/src/cli/main.js'),
    'transform',
    `--kafka=${KAFKA_BROKERS}`,
    `--raw-topic=${input}`,
    `--json-topic=${output}`,
    `--quality-topic=${output}-quality`,
    `--control-topic=${output}-control`,
  ],
  kafkajs: (input, output) => [process.execPath, here('transform/plain-kafkajs.js'), KAFKA_BROKERS, input, output],
  flink(input, output) {
    const jars = fetchJars(here('transform/flink.pom.xml'));
    execFileSync('javac', ['-proc:none', '-cp', jars, '-d', scratch, here('transform/FlinkJob.java')]);
    // The collector that costs least CPU, and a heap that does not grow just because the machine has room.
    const jvm = ['-XX:+UseSerialGC', '-Xmx512m', `-Djava.io.tmpdir=${scratch}`];
    return ['java', ...jvm, '-cp', [scratch, jars].join(delimiter), 'FlinkJob', KAFKA_BROKERS, input, output];
  },
};

/** A log whose raw topic is `topic`: it creates the topic, writes to it and tells where it ends. */
async function openTopic(topic) {
  await admin.createTopics({ topics: [{ topic, numPartitions: PARTITION_COUNT }], waitForLeaders: false });
  const others = { jsonTopic: 'unused-json', qualityTopic: 'unused-quality', controlTopic: 'unused-control' };
  const log = await openKafkaLog({ kafka: [KAFKA_BROKERS], rawTopic: topic, ...others }, pino({ level: 'silent' }));
  await log.append([]);
  return log;
}

/** Five receivers' lines with four headers each, sent receiver by receiver as their own producers would. */
async function fillTopic(name, count) {
  const topic = `${prefix}-${name}`;
  const log = await openTopic(topic);
  const startMs = Date.UTC(2024, 5, 1);
  const simulation = new Simulation({ seed: Number(values.seed), startMs, aircraftCount: 300, receivers: 5 });
  const headers = new Map(simulation.receivers.map((site) => [site, receiverHeaders({ ...site, timezone: 'UTC' })]));
  let left = count;
  for (const batch of simulation.batches({ fromMs: startMs, toMs: Infinity })) {
    const lines = batch.lines.slice(0, left);
    for (const [site, siteHeaders] of headers) {
      const heard = lines.filter(({ receiver }) => receiver === site);
      await log.append(heard.map(({ text }) => rawEntry(text, siteHeaders, Date.now())));
    }
    if ((left -= lines.length) === 0) break;
  }
  await log.close();
  return { topic, count };
}

async function measure(name, input) {
  const output = `${input.topic}-${name}`;
  const log = await openTopic(output);
  const [command, ...args] = CONTENDERS[name](input.topic, output);
  const child = spawn(command, args, { stdio: ['ignore', 'ignore', 'pipe'] });
  const closed = once(child, 'close');
  let errors = '';
  child.stderr.on('data', (text) => (errors += text));

  // A transaction's marker takes an offset too: about one in a thousand.
  async function sampleAt(wanted) {
    for (; child.exitCode === null; await sleep(SAMPLE_MS)) {
      const written = (await log.extent()).partitions.reduce((sum, { endOffset }) => sum + endOffset, 0);
      if (written >= wanted) return { written: Math.min(written, input.count), ...usageOf(child.pid) };
    }
    throw new Error(`${name} ended early:\n${errors}`);
  }

  try {
    const warm = await sampleAt(input.count / 2);
    const done = await sampleAt(input.count);
    return {
      linesPerCpuSecond: (done.written - warm.written) / (done.cpuSeconds - warm.cpuSeconds),
      peakMb: done.peakMb,
    };
  } finally {
    child.kill('SIGKILL');
    await Promise.all([closed, log.close()]);
  }
}

function usageOf(pid) {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 13).map(Number);
  const peakKb = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]);
  return { cpuSeconds: (user + system) / CLOCK_TICKS_PER_SECOND, peakMb: peakKb / 1024 };
}

await admin.connect();
try {
  const whole = await fillTopic('whole', lineCount);
  const results = {};
  for (const name of Object.keys(CONTENDERS)) results[name] = await measure(name, whole);
  const tenth = await measure('contrail', await fillTopic('tenth', Math.round(lineCount / 10)));

  const { contrail, flink, kafkajs } = results;
  const row = (result) => ({
    'lines per CPU-second': Math.round(result.linesPerCpuSecond),
    'peak MB': Math.round(result.peakMb),
  });
  const ratio = (a, b) => `${(a / b).toFixed(2)}x`;
  console.log(`Transform, Kafka to Kafka: ${lineCount} lines, seed ${values.seed}`);
  console.table({
    'Contrail, exactly once': row(contrail),
    'Flink SQL, at least once': row(flink),
    'kafkajs and sbs1, at least once': row(kafkajs),
  });
  console.log(`Speed against Flink: ${ratio(contrail.linesPerCpuSecond, flink.linesPerCpuSecond)} (target 2x)`);
  console.log(`Speed against kafkajs: ${ratio(contrail.linesPerCpuSecond, kafkajs.linesPerCpuSecond)}`);
  console.log(`Memory against Flink: ${ratio(contrail.peakMb, flink.peakMb)} (target 0.33x)`);
  console.log(`Memory against a tenth of the input: ${ratio(contrail.peakMb, tenth.peakMb)} (target under 1.5x)`);
} finally {
  await admin.deleteTopics({ topics: (await admin.listTopics()).filter((topic) => topic.startsWith(prefix)) });
  await admin.disconnect();
  rmSync(scratch, { recursive: true });
}
