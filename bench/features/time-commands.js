import { once } from 'node:events';
import { createServer } from 'node:net';
import { startCommand } from '../../test/support/contrail.js';
import { line } from '../../test/support/sbs-lines.js';
import { until } from '../../test/support/until.js';
import { measureCommand } from '../measure-command.js';

const FEED_LINES = 20_000;

/** Until the last line can be queried. */
export async function timeImport(api, recordings) {
  const startMs = performance.now();
  await api.load(...recordings);
  return performance.now() - startMs;
}

export async function timeCommands(api, during, supervisorFlags) {
  const run = (...args) => measureCommand([...args, '--server', api.url]);
  const exported = await run('export', `--during=${during.from}/${during.to}`);
  return {
    'contrail export': exported.ms,
    'contrail export, peak MB': exported.peakMb,
    'contrail audit': (await run('audit')).ms,
    'contrail token': (await run('token', '--role=viewer')).ms,
    ...(supervisorFlags && {
      'contrail supervisor plan': (await measureCommand(['supervisor', 'plan', ...supervisorFlags])).ms,
    }),
  };
}

/** From the command's start until a burst from its port has reached the live sky. */
export async function timeFeed(api, data) {
  const burst = () =>
    Array.from({ length: FEED_LINES }, (_, at) => {
      const address = at === FEED_LINES - 1 ? 'FEED01' : `FE00${String(at % 100).padStart(2, '0')}`;
      return `${line(address, Date.now(), { altitudeFt: 30_000 })}\r\n`;
    }).join('');
  const decoder = createServer((socket) => socket.on('error', () => {}).write(burst())).listen(0, '127.0.0.1');
  await once(decoder, 'listening');
  const startMs = performance.now();
  const from = `--from=127.0.0.1:${decoder.address().port}`;
  const feed = startCommand(['feed', from, '--receiver=bench-feed', `--server=${api.url}`, `--data=${data}`]);
  await until(
    async () => (await api.query('{ airspace(filter: { addresses: ["FEED01"] }) { totalCount } }')).airspace.totalCount,
  );
  const ms = performance.now() - startMs;
  await feed.stop();
  decoder.close();
  return { [`contrail feed, ${FEED_LINES} lines`]: ms };
}
