// A long track over HTTP, against stock Apollo with type-graphql over the same SQL. Run `node bench/tracks.js --help`.
import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { Command } from 'commander';
// The peer inherits it, and gains more by it than Contrail does.
import '../dist/src/cli/process-environment.js';
import { pointAt } from '../dist/src/model/geometry.js';
import { newPipeline, OPERATOR_TOKEN, runCommand, scratchFolder, startServer } from '../test/support/contrail.js';
import { line, range } from '../test/support/sbs-lines.js';
import makeScratchRoot from '../test/support/scratch-setup.js';
import { until } from '../test/support/until.js';
import { medianTimes } from './median-times.js';

const TARGET = 3;
const ADDRESS = '4CA2D6';
const START_MS = Date.UTC(2025, 0, 1);
const BROADCAST_MS = 500;
const QUERY = `query Track($during: TimeRange!) {
  aircraft(address: "${ADDRESS}") { track(during: $during) { positions { time latitude longitude altitudeFt } } }
}`;

const { scale, seed, requests, cluster } = new Command()
  .option('--scale <factor>', 'of 10,000 points', Number, 1)
  .option('--seed <number>', 'of the course', Number, Date.now() % 100_000)
  .option('--requests <number>', 'to time on each server, after as many to warm it up', Number, 40)
  .option('--cluster', 'on the Kafka and Druid of `npm run cluster`, not the embedded store')
  .parse()
  .opts();
const pointCount = Math.round(10_000 * scale);
const body = JSON.stringify({
  query: QUERY,
  variables: { during: range(START_MS, START_MS + pointCount * BROADCAST_MS) },
});

/** A wandering cruise. Each position comes with the velocity and the altitude replies that real traffic has around it. */
function flightLines() {
  let place = { latitude: 45, longitude: 5 };
  return Array.from({ length: pointCount }, (_, index) => {
    const timeMs = START_MS + index * BROADCAST_MS;
    const altitudeFt = 30_000 + 25 * Math.round(100 * Math.sin(seed + index / 900));
    place = pointAt(place, 90 + 60 * Math.sin(seed + index / 700), 0.115);
    const others = [
      { groundSpeedKt: 447 },
      { altitudeFt },
      { altitudeFt },
      index % 10 ? { altitudeFt } : { callsign: 'EIN12' },
    ];
    return [{ ...place, altitudeFt }, ...others].map((values, step) => line(ADDRESS, timeMs + 90 * step, values));
  }).flat();
}

function ask(url) {
  const headers = {
    'content-type': 'application/json',
    'accept-encoding': 'identity',
    authorization: `Bearer ${OPERATOR_TOKEN}`,
  };
  return fetch(url, { method: 'POST', headers, body });
}

/** For each, the median time to the last byte, and its answer. */
async function measure(urls) {
  const timesMs = await medianTimes(
    requests,
    urls.map((url) => async () => (await ask(url)).arrayBuffer()),
  );
  return Promise.all(
    urls.map(async (url, index) => ({ medianMs: timesMs[index], answer: await (await ask(url)).json() })),
  );
}

async function withPeer(flags, use) {
  const child = fork(new URL('tracks/stock-apollo.js', import.meta.url), flags);
  const exited = once(child, 'exit');
  const [url] = await Promise.race([once(child, 'message'), exited.then(() => assert.fail('The peer did not start'))]);
  try {
    return await use(url);
  } finally {
    child.disconnect();
    await exited;
  }
}

makeScratchRoot();
const pipeline = cluster ? newPipeline() : null;
const [data, copy] = [scratchFolder(), scratchFolder()];
const serve = () => startServer(pipeline?.flags, { env: { CONTRAIL_DATA: data } });
let server = await serve();
try {
  const url = `${server.url}/graphql`;
  const flags = ['--receiver=bench', '--timezone=UTC', `--server=${server.url}`];
  const { status, stderr } = await runCommand(['import', '-', ...flags], { input: flightLines().join('\n') });
  assert.equal(status, 0, stderr);
  const isStored = async () => (await (await ask(url)).json()).data?.aircraft?.track?.positions.length === pointCount;
  await until(isStored, 'the flight to be stored');
  await server.stop();
  // Only one process at a time can open an embedded store.
  cpSync(data, copy, { recursive: true });
  server = await serve();
  const [contrail, peer] = await withPeer(pipeline?.flags ?? ['--data', copy], (peerUrl) =>
    measure([`${server.url}/graphql`, peerUrl]),
  );

  assert.deepEqual(contrail.answer, peer.answer);
  console.log(`Seed ${seed}, ${pointCount} points, ${cluster ? 'Druid' : 'DuckDB'}, Node ${process.version}`);
  console.log(
    `track: ${(peer.medianMs / contrail.medianMs).toFixed(2)}x stock Apollo (target ${TARGET}x): ` +
      `${contrail.medianMs.toFixed(1)} against ${peer.medianMs.toFixed(1)} ms`,
  );
} finally {
  await server.stop();
  if (pipeline) await runCommand(['supervisor', 'terminate', '--yes', ...pipeline.flags]);
}
