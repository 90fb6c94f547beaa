import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pino } from 'pino';
import { openEmbedded } from '../../src/store/duckdb/open-embedded.js';
import { apiAt } from '../support/api.js';
import { runCommand, scratchFolder, startCommand, startServer } from '../support/contrail.js';
import { expectSameMessages, numberedLines, readTail, undisturbedMessages } from '../support/kafka.js';
import { until } from '../support/until.js';
import { freePort, receiverPort } from './receiver-port.js';

/** TEST_CRASH_LINES=100000 TEST_CRASH_KILLS=10 gives the long run. */
const LINE_COUNT = Number(process.env.TEST_CRASH_LINES ?? 21_000);
const KILL_COUNT = Number(process.env.TEST_CRASH_KILLS ?? 2);

test('kill -9 of the embedded server under feed and import leaves every line there once, as if undisturbed', async () => {
  const lines = numberedLines(0, LINE_COUNT);
  const [data, file] = [scratchFolder(), join(scratchFolder(), 'numbered.sbs')];
  const port = await freePort();
  const serve = () => startServer(['--data', data, '--port', String(port)]);
  let server = await serve();
  const api = apiAt(server.url);
  const storedCount = async () => {
    const { traffic } = await api.query(
      '{ traffic(during: { from: "2023-05-01T00:00:00Z", to: "2023-05-02T00:00:00Z" }) { messageCount } }',
    );
    return traffic[0].messageCount;
  };

  const receiver = await receiverPort();
  const feed = startCommand([
    'feed',
    `--from=127.0.0.1:${receiver.port}`,
    '--receiver=fed',
    `--server=${server.url}`,
    `--data=${scratchFolder()}`,
  ]);
  const importFlags = ['import', file, '--receiver=imported', '--timezone=UTC', `--server=${server.url}`];
  try {
    const socket = await receiver.connection();
    for (let round = 0; round < KILL_COUNT; round++) {
      const [from, to] = [round, round + 1].map((edge) => Math.round((LINE_COUNT * edge) / KILL_COUNT));
      const before = await storedCount();
      writeFileSync(file, `${lines.slice(0, to).join('\n')}\n`);
      const importing = startCommand(importFlags);
      await until(async () => (await storedCount()) > before);
      socket.write(`${lines.slice(from, to).join('\r\n')}\r\n`);
      const atStart = await storedCount();
      await until(async () => (await storedCount()) > atStart || (await storedCount()) === 2 * to);

      await server.stop('SIGKILL');
      // Every other time the import dies too, and is run again; else it waits for the server.
      if (round % 2 === 0) await importing.stop('SIGKILL');
      server = await serve();
      expect(round % 2 === 0 ? (await runCommand(importFlags)).status : await importing.exited).toBe(0);
      await until(async () => (await storedCount()) >= 2 * to);
    }
    expect(await feed.stop()).toBe(0);
  } finally {
    await Promise.all([feed.stop('SIGKILL'), server.stop('SIGKILL'), receiver.close()]);
  }

  const settings = {
    folder: data,
    memoryMb: 256,
    topic: 'adsb-raw',
    retention: { messageDays: null, rollUpDays: null },
    queryTimeoutMs: 60_000,
  };
  const { log, store } = await openEmbedded(settings, pino({ level: 'silent' }), Date.now);
  try {
    const { messages } = await readTail(log);
    for (const id of ['fed', 'imported']) {
      const raws = messages.filter((message) => message.receiverId === id).map((message) => message.raw);
      expect([raws.length, raws.findIndex((raw, index) => raw !== lines[index])]).toEqual([LINE_COUNT, -1]);
    }
    expectSameMessages(messages, await undisturbedMessages(log));
  } finally {
    await log.close().finally(() => store.close());
  }
});
