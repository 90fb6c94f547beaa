import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pino } from 'pino';
import { liveLine } from '../../ingest/delivery/batch.js';
import { serverDestination } from '../../ingest/delivery/server-destination.js';
import { Spool } from '../../ingest/feed/spool.js';
import { startFeed } from '../../ingest/feed/start-feed.js';
import { receiverHeaders } from '../../ingest/raw-entry.js';
import { DAY_MS } from '../../src/model/period.js';
import { useServers } from '../server/test-server.js';
import { OPERATOR_TOKEN, scratchFolder } from '../support/contrail.js';
import { until } from '../support/until.js';
import { line } from '../transform/example-lines.js';
import { freePort, receiverPort } from './receiver-port.js';
import { storedMessages } from './stored-messages.js';

const { start, services } = useServers();
const [FIRST, SECOND, THIRD] = [1000, 1025, 1050].map((altitude) => line({ generated: ',', altitude }));

let url, id, logged, logger, stops;
beforeAll(async () => ({ url } = await start()));
beforeEach(() => {
  id = expect.getState().currentTestName.slice(0, 60).trim();
  logged = '';
  logger = pino({}, { write: (text) => (logged += text) });
  stops = [];
});
afterEach(() => Promise.all(stops.map((stop) => stop())));

async function listening(port) {
  const receiver = await receiverPort(port);
  stops.push(receiver.close);
  return receiver;
}

/** `fault` wraps the destination's `send`. */
function feed(
  port,
  { idleMs = 60_000, token = OPERATOR_TOKEN, clock = Date.now, folder = scratchFolder(), fault } = {},
) {
  const { send } = serverDestination(url, token, receiverHeaders({ id }));
  const started = startFeed({
    from: { host: '127.0.0.1', port, idleMs },
    send: fault?.(send) ?? send,
    spool: new Spool(folder, 1e6, logger),
    clock,
    logger,
  });
  stops.push(started.stop);
  return started;
}

const arrived = (count) =>
  until(async () => {
    const messages = await storedMessages(services.log, id);
    return messages.length >= count && messages;
  });
const rawOf = (messages) => messages.map((message) => message.raw);

test('a fragment left at a disconnect is never joined to the next connection’s bytes', async () => {
  const receiver = await listening();
  feed(receiver.port);
  (await receiver.connection(1)).end(`${FIRST}\r\n\r\n${SECOND.slice(0, 20)}`);
  (await receiver.connection(2)).write(`${SECOND.slice(20)}\r\n${THIRD}\r\n`);
  const messages = await arrived(4);
  expect(rawOf(messages)).toEqual([FIRST, SECOND.slice(0, 20), SECOND.slice(20), THIRD]);
  expect(messages.map((message) => message.status)).toEqual(['ACCEPTED', 'REJECTED', 'REJECTED', 'ACCEPTED']);
});

test('a receiver that is not there yet is waited for, and a silent link is made anew', async () => {
  const port = await freePort();
  feed(port, { idleMs: 200 });
  await until(() => logged.includes('ECONNREFUSED'));
  await (await listening(port)).connection(2);
  expect(logged).toContain('silent for 200 ms');
});

test('lines that cannot be sent outlive the process, and go out first, with their read times', async () => {
  const receiver = await listening();
  const folder = scratchFolder();
  const readAtMs = Date.now() - DAY_MS;
  const refused = feed(receiver.port, { folder, token: 'mistyped', clock: () => readAtMs });
  (await receiver.connection(1)).write(`${FIRST}\n${SECOND}\n`);
  await until(() => logged.includes('CONTRAIL_TOKEN'));
  await refused.stop();

  feed(receiver.port, { folder });
  (await receiver.connection(2)).write(`${THIRD}\n`);
  const messages = await arrived(3);
  expect(rawOf(messages)).toEqual([FIRST, SECOND, THIRD]);
  expect(messages.map((message) => message.timeMs === readAtMs)).toEqual([true, true, false]);
  await until(() => readdirSync(folder).length === 0);
});

test('a feeder whose clock is ahead says so, and loses nothing once it is set', async () => {
  const receiver = await listening();
  let aheadMs = 400 * DAY_MS;
  feed(receiver.port, { clock: () => Date.now() + aheadMs });
  (await receiver.connection()).write(`${FIRST}\n`);
  await until(() => logged.includes('minutes ahead'));
  aheadMs = 0;
  const [message] = await arrived(1);
  expect(message.raw).toBe(FIRST);
  expect(message.timeMs).toBeLessThanOrEqual(Date.now());
});

test('spooled lines keep their read times when the feeder starts again with its clock behind and its link unsteady', async () => {
  const folder = scratchFolder();
  const readAtMs = Date.now();
  const spool = new Spool(folder, 1e6, logger);
  spool.put({ lines: [liveLine(Buffer.from(FIRST), readAtMs)], origin: null, batchIndex: spool.allocateBatchIndex() });
  const fault = (send) => jest.fn(send).mockRejectedValueOnce(new Error('The link broke.'));
  feed((await listening()).port, { folder, clock: () => Date.now() - DAY_MS, fault });
  expect(await arrived(1)).toMatchObject([{ timeMs: readAtMs }]);
});

test('lines that were read while the clock was unset do not block the spool once it is set', async () => {
  const receiver = await listening();
  let clock = () => 5000;
  feed(receiver.port, { clock: () => clock() });
  (await receiver.connection()).write(`${FIRST}\n`);
  await until(() => logged.includes('from a clock that is set'));
  const setAtMs = Date.now();
  clock = Date.now;
  const [message] = await arrived(1);
  expect(message.raw).toBe(FIRST);
  expect(message.timeMs).toBeGreaterThanOrEqual(setAtMs);
});

test('the wrong port of a decoder is named in the log', async () => {
  const receiver = await listening();
  feed(receiver.port);
  (await receiver.connection()).write('*8D4840D6202CC371C32CE0576098;\n'.repeat(20));
  await arrived(20);
  expect(logged).toContain('AVR frames, as on port 30002');
});

test('a full spool drops its oldest batches and says so, and a damaged file blocks nothing', () => {
  const folder = scratchFolder();
  const spool = new Spool(folder, 3 * 4096, logger);
  for (const firstSequence of [0, 1, 2, 3, 4]) {
    spool.put({
      lines: [liveLine(Buffer.from([0xff, firstSequence]), 5)],
      origin: { source: 's', firstSequence },
      batchIndex: spool.allocateBatchIndex(),
    });
  }
  expect([readdirSync(folder).length, logged.match(/the spool is full/g).length]).toEqual([3, 2]);

  writeFileSync(join(folder, readdirSync(folder)[0]), 'damaged');
  const { lines, origin } = new Spool(folder, 3 * 4096, logger).peekBatch({ lineCount: 10, sizeBytes: 1000 });
  expect([[...lines[0].bytes], origin.firstSequence]).toEqual([[0xff, 3], 3]);
});
