// The heaviest operations that callers can send, all at once, beside subscribers, a live feed and an import.
// node bench/isolation.js [--scale 1] [--seed 1] [--seconds 60]
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { constants, setPriority } from 'node:os';
import { setTimeout } from 'node:timers/promises';
import { Command } from 'commander';
import { apiAt } from '../test/support/api.js';
import { runCommand, startCommand, startServer } from '../test/support/contrail.js';
import * as load from '../test/support/heavy-load.js';
import { range } from '../test/support/sbs-lines.js';
import makeScratchRoot from '../test/support/scratch-setup.js';
import { until } from '../test/support/until.js';
import { inputs } from './features/inputs.js';
import { fly, sbsLine, viewport } from './live/fleet.js';
import { subscribe } from './live/subscribers.js';
import { elapsedMs, median } from './median-times.js';

const INTERVAL_MS = 1000;
const FEED_BATCH_MS = 200;
const FLOOD_BATCHES = 100;
const FLOOD_BATCH_LINES = 1000;
const IMPORT_LINES = 100_000;
const SOCKETS_AT_ONCE = 50;
const CALLER_COUNT = 8;
const RETRY_MS = 1000;

const options = new Command()
  .option('--scale <factor>', 'of the store, the aircraft and the sockets', Number, 1)
  .option('--seed <number>', 'of the simulator', Number, Date.now() % 100_000)
  .option('--seconds <number>', 'under the full load', Number, 60)
  .parse()
  .opts();

const fleet = { aircraftCount: Math.ceil(2000 * options.scale), seed: options.seed };
const track = load.createLongTrack(Date.UTC(2024, 4, 1), 43_200);
const AROUND_NOW = range(Date.now() - 3_600_000, Date.now() + 3_600_000);
const samples = {};
const record = (name, value) => (samples[name] ??= []).push(value);
const outcomes = {};
let isRunning = true;

/** Returns the data directory, and the recordings for a second import. */
async function fillStore() {
  const { during, recordings } = await inputs(options)['ten hours']();
  const server = await startServer();
  await apiAt(server.url).load({ receiver: 'circling', lines: track.lines }, ...recordings);
  await server.stop();
  return { data: server.data, during, recordings };
}

async function postLines(url, receiver, lines) {
  const headers = { 'content-type': 'text/plain', ClientID: receiver, ClientTimezone: 'UTC' };
  const response = await fetch(`${url}/ingest`, { method: 'POST', headers, body: lines.join('\n') });
  const { stored } = await response.json();
  if (stored !== lines.length) throw new Error(`Ingest stored ${stored} of ${lines.length}: status ${response.status}`);
}

/** Sends a batch at a time, as `contrail feed` does, and records how old each one's first line is when stored. */
async function runLiveFeed(url) {
  const pending = [];
  const stop = fly(fleet, (reports, nowMs) => pending.push({ nowMs, lines: reports.map((it) => sbsLine(it, nowMs)) }));
  while (isRunning) {
    await setTimeout(FEED_BATCH_MS);
    const batch = pending.splice(0);
    if (batch.length === 0) continue;
    await postLines(
      url,
      'live',
      batch.flatMap(({ lines }) => lines),
    );
    record('Live feed: age of a batch when stored', Date.now() - batch[0].nowMs);
  }
  stop();
}

/** Repeats an operation as a caller of its own. Only the start of a response is decoded, where its errors are. */
async function repeatOperation(url, name, { query, during, pauseMs = 0 }) {
  const headers = { 'content-type': 'application/json', authorization: `Bearer ${tokens.pop()}` };
  const body = JSON.stringify({ query, variables: { during } });
  while (isRunning) {
    const startedMs = performance.now();
    const response = await fetch(`${url}/graphql`, { method: 'POST', headers, body });
    const start = Buffer.from(await response.arrayBuffer(), 0).toString('utf8', 0, 1000);
    const code = start.startsWith('{"errors"') ? /"code":"(\w+)"/.exec(start)[1] : 'result';
    if (response.status !== 429) record(name, performance.now() - startedMs);
    const outcome = response.status === 429 ? 'rate limited' : code;
    (outcomes[name] ??= {})[outcome] = (outcomes[name][outcome] ?? 0) + 1;
    await setTimeout(code === 'result' ? pauseMs : RETRY_MS);
  }
}

/** Each scrape returns the maximum since the previous one. It includes the sampler's own period of 10 ms. */
async function sampleEventLoop(url) {
  await fetch(`${url}/metrics`);
  while (isRunning) {
    await setTimeout(1000);
    const metrics = await (await fetch(`${url}/metrics`)).text();
    const getValue = (name) => Number(new RegExp(`^${name} (.*)$`, 'm').exec(metrics)[1]);
    record(
      'Event loop: longest delay in each second (target under 100)',
      1000 * getValue('nodejs_eventloop_lag_max_seconds'),
    );
    record('Resident memory, MiB', getValue('process_resident_memory_bytes') / 2 ** 20);
  }
}

async function subscribeViewers(url) {
  const viewers = Array.from({ length: Math.ceil(1000 * options.scale) }, (_, index) => ({
    box: viewport(fleet, 50, index),
    selection: 'id latitude longitude altitudeFt trackDeg',
  }));
  const previousMs = [];
  const recordGap = (_, index) => {
    const nowMs = performance.now();
    if (previousMs[index] && isRunning)
      record(`Frames: lateness (target under ${INTERVAL_MS})`, nowMs - previousMs[index] - INTERVAL_MS);
    previousMs[index] = nowMs;
  };
  const closers = [];
  for (let start = 0; start < viewers.length; start += SOCKETS_AT_ONCE) {
    const batch = viewers.slice(start, start + SOCKETS_AT_ONCE);
    closers.push(await subscribe(url, batch, (frame, index) => recordGap(frame, start + index)));
  }
  // A socket that has fallen silent must count too.
  const recordLastGaps = () => viewers.forEach((_, index) => recordGap(null, index));
  return { recordLastGaps, close: () => closers.forEach((close) => close()) };
}

async function sendAddressFlood(url) {
  for (let batch = 0; batch < FLOOD_BATCHES; batch++) {
    const lines = load.createAddressFlood(0x80_00_00 + batch * FLOOD_BATCH_LINES, FLOOD_BATCH_LINES);
    record('Ingest of 1,000 new addresses', await elapsedMs(() => postLines(url, 'flood', lines)));
  }
}

async function repeatImport(url, [{ file }]) {
  const input = `${readFileSync(file, 'utf8').split('\n', IMPORT_LINES).join('\n')}\n`;
  for (let count = 0; isRunning; count++) {
    const flags = [`--receiver=again-${count}`, '--timezone=UTC', `--server=${url}`];
    const command = startCommand(['import', '-', ...flags], { input });
    // It stands for a client on another machine, so it gets only the time that the server leaves.
    setPriority(command.child.pid, constants.priority.PRIORITY_BELOW_NORMAL);
    record(
      'Import of 100,000 lines',
      await elapsedMs(async () => assert.equal(await command.exited, 0, command.stderr)),
    );
  }
}

makeScratchRoot();
const { data, during, recordings } = await fillStore();
const tokens = [];
for (let index = 0; index < CALLER_COUNT; index++) {
  tokens.push(
    (await runCommand(['token', '--role=auditor', `--name=caller-${index}`, `--data=${data}`])).stdout.trim(),
  );
}
const server = await startServer(['--data', data, '--anonymous', 'operator']);
try {
  const { url } = server;
  const api = apiAt(url);
  const { messageCount } = (
    await api.query('query ($during: TimeRange!) { traffic(during: $during) { messageCount } }', { during })
  ).traffic[0];
  const messagePages = { query: load.LARGEST_MESSAGE_PAGE, during };
  const jobs = [sampleEventLoop(url), ...[1, 2, 3].map(() => repeatOperation(url, '10,000 messages', messagePages))];
  await until(() => samples['10,000 messages']?.length >= 3);
  const firstLines = load.createAddressFlood(0x70_00_00, 5000);
  record('First 5,000 lines after the restart', await elapsedMs(() => postLines(url, 'first', firstLines)));

  jobs.push(runLiveFeed(url));
  await until(() => samples['Live feed: age of a batch when stored']?.length > 10);
  const subscribers = await subscribeViewers(url);
  const smallQuery = 'query ($during: TimeRange!) { traffic(during: $during, interval: HOUR) { messageCount } }';
  jobs.push(
    repeatOperation(url, '480 bearings of 10,000 positions', { query: load.ALIASED_BEARINGS, during: track.during }),
    repeatOperation(url, '400 geoJson of 43,200 positions', { query: load.ALIASED_GEOJSON, during: track.during }),
    repeatOperation(url, '40 thinned tracks', { query: load.THINNED_TRACKS, during: track.during }),
    repeatOperation(url, "Another caller's hourly traffic", { query: smallQuery, during, pauseMs: 250 }),
    repeatOperation(url, '5 flights among 100,000 addresses', { query: load.FIRST_FLIGHTS, during: AROUND_NOW }),
    sendAddressFlood(url),
    repeatImport(url, recordings),
  );
  await Promise.race([setTimeout(options.seconds * 1000), Promise.all(jobs)]);
  subscribers.recordLastGaps();
  isRunning = false;
  await jobs[0];
  subscribers.close();
  await Promise.all(jobs);

  console.log(
    `Milliseconds, unless named otherwise. Seed ${options.seed}, ${messageCount} messages stored at the start.`,
  );
  const summarize = (name, values) => ({
    count: values.length,
    median: Math.round(median(values)),
    maximum: Math.round(values.reduce((a, b) => Math.max(a, b))),
    last: Math.round(values.at(-1)),
    outcomes: Object.entries(outcomes[name] ?? {})
      .map(([code, count]) => `${count} ${code}`)
      .join(', '),
  });
  console.table(Object.fromEntries(Object.entries(samples).map(([name, values]) => [name, summarize(name, values)])));
} finally {
  await server.stop();
}
