import { fork } from 'node:child_process';
import { setTimeout } from 'node:timers/promises';
import { Kafka, logLevel } from 'kafkajs';
import { KAFKA, newPipeline, startCommand, startServer } from '../../test/support/contrail.js';
import { until } from '../../test/support/until.js';
import { viewport } from './fleet.js';
import { subscribe } from './subscribers.js';

const INTERVAL_MS = 1000;
const LINE_EVERY_MS = 1000;
/** A broker that has just started spends most of a core on compiling itself, for about this long. */
const WARM_UP_MS = 90_000;

/** From a line's stamp, put on it before it is sent to the raw topic, to its arrival at a socket. */
export async function latency({ scale, seed, seconds }) {
  const fleet = { aircraftCount: Math.ceil(10_000 * scale), seed };
  const viewers = Array.from({ length: Math.ceil(1000 * scale) }, (_, index) => ({
    box: viewport(fleet, 50, index),
    selection: 'id lastSeen latitude longitude altitudeFt trackDeg',
  }));
  const pipeline = newPipeline(`bench-live-${Date.now()}`);
  const stops = [() => deleteTopics(Object.values(pipeline.topics))];
  try {
    const transform = startCommand(['transform', ...pipeline.kafkaFlags]);
    stops.push(transform.stop);
    const server = await startServer([...pipeline.flags, '--no-ingest', '--anonymous', 'operator'], { ready: false });
    stops.push(server.stop);
    await until(async () => (await aircraftCount(server.url)) === 0, 'the server to read the log');
    const feed = JSON.stringify({ broker: KAFKA, topics: pipeline.topics, fleet });
    const producer = fork(new URL('produce.js', import.meta.url), [feed]);
    stops.push(() => producer.kill());
    await until(async () => (await aircraftCount(server.url)) === fleet.aircraftCount, 'the sky to fill');

    let delaysMs = [];
    const lastSeen = viewers.map(() => new Map());
    const onFrame = (frame, index) => {
      const nowMs = Date.now();
      const { updated, removed } = JSON.parse(frame).payload.data.airspace;
      for (const { address } of removed) lastSeen[index].delete(address);
      for (const state of updated) {
        const seenMs = Date.parse(state.lastSeen);
        // A line that a newer one overtook counts too: as delivered when that one was.
        const firstUnseenMs = (lastSeen[index].get(state.id) ?? Infinity) + LINE_EVERY_MS;
        for (let lineMs = firstUnseenMs; lineMs < seenMs - LINE_EVERY_MS / 2; lineMs += LINE_EVERY_MS) {
          delaysMs.push(nowMs - lineMs);
        }
        delaysMs.push(nowMs - seenMs);
        lastSeen[index].set(state.id, seenMs);
      }
    };
    stops.push(await subscribe(server.url, viewers, onFrame));
    await setTimeout(WARM_UP_MS);
    delaysMs = [];
    await setTimeout(seconds * 4000);

    const sorted = Float64Array.from(delaysMs).sort();
    return {
      'lines a second': fleet.aircraftCount,
      sockets: viewers.length,
      'deliveries timed': sorted.length,
      'median ms': sorted[Math.floor(sorted.length * 0.5)],
      [`99th percentile ms (target under ${INTERVAL_MS + 250})`]: sorted[Math.floor(sorted.length * 0.99)],
      'longest ms': sorted.at(-1),
    };
  } finally {
    for (const stop of stops.reverse()) await stop();
  }
}

async function aircraftCount(url) {
  const body = JSON.stringify({ query: '{ airspace(first: 0) { totalCount } }' });
  const response = await fetch(`${url}/graphql`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body,
  });
  return (await response.json()).data.airspace?.totalCount;
}

async function deleteTopics(topics) {
  const admin = new Kafka({ brokers: [KAFKA], logLevel: logLevel.NOTHING }).admin();
  await admin.connect();
  const existing = await admin.listTopics();
  await admin.deleteTopics({ topics: topics.filter((topic) => existing.includes(topic)) });
  await admin.disconnect();
}
