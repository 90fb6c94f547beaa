import { once } from 'node:events';
import { createServer } from 'node:net';
import { pino } from 'pino';
import { openKafkaLog } from '../../src/cli/kafka-settings.js';
import { runCommand } from '../support/contrail.js';
import { until } from '../support/until.js';

let server, broker, misbehave;
beforeAll(async () => {
  server = createServer((socket) => misbehave(socket)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  broker = `127.0.0.1:${server.address().port}`;
});
afterAll(() => server.close());

test.each([
  ['--kafka', ['--kafka', 'no-port']],
  ['--kafka', ['--kafka', '127.0.0.1:0']],
  ['--raw-topic', ['--raw-topic', 'a b']],
  ['--json-topic', ['--json-topic', 'adsb-raw']],
  ['--replication-factor', ['--replication-factor', '0']],
  ['--min-insync-replicas', ['--replication-factor', '2', '--min-insync-replicas', '3']],
  ['--topic-retention', ['--topic-retention', '1.5']],
  ['--kafka-username', ['--kafka-sasl', 'plain']],
  ['--kafka-ca-file', ['--kafka-ca-file', 'absent.pem']],
])('a bad %s stops the start with one line that names it', async (flag, args) => {
  const { status, stderr } = await runCommand(['transform', '--kafka', broker, ...args]);
  expect(status).toBe(1);
  expect(stderr.trim().split('\n')).toEqual([expect.stringContaining(flag)]);
});

test.each([
  ['hangs up', (socket) => socket.end().resume()],
  ['resets the connection', (socket) => socket.once('data', () => socket.resetAndDestroy())],
])('a broker that %s is a problem and a coded error, and no obstacle to closing', async (_, fault) => {
  misbehave = (socket) => fault(socket.on('error', () => {}));
  const topics = { rawTopic: 'raw', jsonTopic: 'json', qualityTopic: 'quality', controlTopic: 'control' };
  const log = await openKafkaLog({ kafka: [broker], ...topics }, pino({ level: 'silent' }));
  await log.startTransform(() => {});
  const tailing = log.tail({ sinceMs: 0 }, new AbortController().signal).next();

  await until(() => log.problems().some((problem) => problem.includes('Kafka cannot be reached')));
  await expect(log.append([])).rejects.toMatchObject({ code: 'UNAVAILABLE' });
  await log.close();
  expect(await tailing).toMatchObject({ done: true });
});
