import { fork } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
// The peers inherit it, and gain more by it than Contrail does.
import '../../dist/src/cli/process-environment.js';

const path = (name) => new URL(name, import.meta.url).pathname;

/** Runs `use` against a contestant of `servers/` whose sky holds the fleet and keeps changing. */
export async function withServer(name, fleet, use) {
  const server = fork(path('server.js'), [name]);
  const crashed = once(server, 'exit').then(() =>
    Promise.reject(new Error(`The ${name} server or its feed has ended.`)),
  );
  const answer = async () => (await Promise.race([once(server, 'message'), crashed]))[0];
  const { url, feedPort } = await answer();
  const feed = fork(path('feed.js'), [JSON.stringify({ fleet, port: feedPort })]);
  let isOver = false;
  feed.on('exit', () => isOver || server.kill());
  const usage = () => (server.send('usage'), answer());
  try {
    while ((await usage()).aircraft < fleet.aircraftCount) await setTimeout(200);
    return await use({ url, usage });
  } finally {
    isOver = true;
    if (feed.connected) feed.disconnect();
    if (server.connected) server.disconnect();
    await crashed.catch(() => {});
  }
}

/** How far `count()` grows for each CPU-second of the server, after a warm-up. Reading the feed is part of its work. */
export async function perCpuSecond({ usage }, count, seconds) {
  await setTimeout(seconds * 1000);
  const [before, countBefore] = [await usage(), count()];
  await setTimeout(seconds * 1000);
  const [after, countAfter] = [await usage(), count()];
  return (countAfter - countBefore) / (after.cpuSeconds - before.cpuSeconds);
}
