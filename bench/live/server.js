// One contestant, in a process of its own. All get Contrail's sky, with its index and its diffs, and read the same
// enriched records from a socket: they differ only in the GraphQL server on top.
import { on, once } from 'node:events';
import { createServer } from 'node:net';
import pino from 'pino';
import { startSky } from '../../dist/src/live/start-sky.js';
import { decodeEnriched } from '../../dist/src/log/enriched-record.js';

/** The lag is the longest since the last report. */
const feedUsage = { lineCount: 0, longestLagMs: 0 };

/** A line starts with the time at which it was written, as a record of the log carries one. */
function decodeLine(line) {
  const space = line.indexOf(' ');
  const writtenMs = Number(line.slice(0, space));
  feedUsage.lineCount++;
  return decodeEnriched(line.slice(space + 1), writtenMs);
}

// Over TCP, as Kafka's come. A pipe holds so little that a busy server could not read it fast enough.
const inlet = createServer().listen(0, '127.0.0.1');
await once(inlet, 'listening');

const log = {
  control: { list: async () => [] },
  async *tail() {
    let rest = '';
    const [feed] = await once(inlet, 'connection');
    for await (const [chunk] of on(feed.setEncoding('utf8'), 'data')) {
      const lines = (rest + chunk).split('\n');
      rest = lines.pop();
      yield { messages: lines.map(decodeLine), cursor: null, caughtUp: true };
      feedUsage.longestLagMs = Math.max(feedUsage.longestLagMs, sky.counts().lagMs);
    }
  },
};

const logger = pino({ level: 'warn' }, process.stderr);
const sky = startSky(log, Date.now, logger);
const { serve } = await import(`./servers/${process.argv[2]}.js`);
const url = await serve({ log, sky, store: null, supervisors: null, clock: Date.now }, logger);

process.on('message', () => {
  const { user, system } = process.cpuUsage();
  process.send({
    cpuSeconds: (user + system) / 1e6,
    rss: process.memoryUsage.rss(),
    aircraft: sky.counts().aircraft,
    ...feedUsage,
  });
  feedUsage.longestLagMs = 0;
});
process.on('disconnect', () => process.exit());
process.send({ url, feedPort: inlet.address().port });
