import { setTimeout } from 'node:timers/promises';
import { viewport } from './fleet.js';
import { countFrames } from './frame-counters.js';
import { SELECTIONS } from './selections.js';
import { countStates, subscribe } from './subscribers.js';
import { withServer } from './with-server.js';

const SAMPLES = 20;
/** Of the clients, those that look into their frames. */
const READING_SHARE = 0.02;
/** For all to have their snapshots. */
const SETTLING_MS = 5000;
const MIB = 1024 * 1024;

/** 25,000 aircraft that move in turn, and 10,000 sockets of about 50 with one selection, for ten minutes. */
export function soak({ scale, seed, soakSeconds, soakLines }) {
  const fleet = { aircraftCount: Math.ceil(25_000 * scale), seed, linesPerSecond: Math.ceil(soakLines * scale) };
  const viewers = Array.from({ length: Math.ceil(10_000 * scale) }, (_, index) => ({
    box: viewport(fleet, 50, index),
    selection: SELECTIONS[0],
  }));
  return withServer('contrail', fleet, async ({ url, usage }) => {
    const counts = { frames: 0, readFrames: 0, readStates: 0 };
    const readers = viewers.slice(0, Math.ceil(READING_SHARE * viewers.length));
    const closers = await Promise.all([
      countFrames(url, viewers.slice(readers.length), () => counts.frames++),
      subscribe(url, readers, (frame) => {
        counts.frames++;
        counts.readFrames++;
        counts.readStates += countStates(frame);
      }),
    ]);
    await setTimeout(SETTLING_MS);
    const sample = async () => ({ ...(await usage()), ...counts, seconds: performance.now() / 1000 });
    const samples = [await sample()];
    while (samples.length <= SAMPLES) {
      await setTimeout((soakSeconds * 1000) / SAMPLES);
      samples.push(await sample());
    }
    for (const close of closers) close();

    const rate = (key) => (samples.at(-1)[key] - samples[0][key]) / (samples.at(-1).seconds - samples[0].seconds);
    const rssMib = samples.map(({ rss }) => Math.round(rss / MIB));
    return {
      'fewest aircraft': Math.min(...samples.map(({ aircraft }) => aircraft)),
      'lines read a second': rate('lineCount'),
      'longest wait of a line in the feed, ms': Math.max(...samples.slice(1).map(({ longestLagMs }) => longestLagMs)),
      sockets: viewers.length,
      'frames a second for each socket (target 1)': rate('frames') / viewers.length,
      'updates a second': (rate('frames') * rate('readStates')) / rate('readFrames'),
      'server cores used': rate('cpuSeconds'),
      'peak resident MiB (target under 1,024)': Math.max(...rssMib),
      // Fusion remembers a minute, so the first quarter is left out.
      'peak of the last quarter over that of the second (target 1)':
        Math.max(...rssMib.slice(-SAMPLES / 4)) / Math.max(...rssMib.slice(SAMPLES / 4, SAMPLES / 2)),
      'resident MiB over time': rssMib.join(' '),
    };
  });
}
