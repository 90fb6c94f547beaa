import { once } from 'node:events';
import { createServer } from 'node:http';
import timers from 'node:timers/promises';
import { pino } from 'pino';
import { Overlord } from '../../ingest/supervisors/overlord.js';
import { SupervisorWatch } from '../../ingest/supervisors/supervisor-watch.js';
import { Supervisors } from '../../ingest/supervisors/supervisors.js';
import { DruidHttp } from '../../src/store/druid/druid-http.js';
import { ContrailError } from '../../src/model/contrail-error.js';
import { until } from '../support/until.js';

const SETTINGS = {
  table: 'sky',
  retention: { messageDays: null, rollUpDays: null },
  taskCount: 1,
  kafka: { topic: 'json', brokers: ['a:1'], tls: false },
};

/** What a server that is starting says of an Overlord that answers every call with this fault. */
async function problemsWith(status) {
  const server = createServer((_, response) => response.writeHead(status).end());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  const http = new DruidHttp({});
  const enriched = { state: async () => ({ epoch: 'a', recreated: false }) };
  const supervisors = new Supervisors(
    new Overlord(http, { overlord: url, coordinator: url }),
    enriched,
    SETTINGS,
    null,
    Date.now,
  );
  const watch = new SupervisorWatch(supervisors, pino({ level: 'silent' }));
  watch.start({ ingest: true });
  const unchecked = watch.problems();
  await until(() => watch.problems() !== unchecked);
  watch.close();
  await http.close();
  server.close();
  return watch.problems();
}

test('a server that may not manage supervisors is ready all the same', async () => {
  expect(await problemsWith(403)).toEqual([]);
});

test('a server waits for an Overlord that is not up', async () => {
  expect(await problemsWith(503)).toEqual([expect.stringContaining('cannot be set up yet')]);
});

test('a server whose login is refused keeps trying, and names the flag', async () => {
  expect(await problemsWith(401)).toEqual([expect.stringMatching(/cannot be set up yet.*--druid-username/)]);
});

test('a spec that Druid refuses is sent ever more rarely, since each try goes into the action log', async () => {
  const supervisors = {
    isTopicRecreated: async () => false,
    plan: async () => [{ supervisorId: 'sky', differences: ['+ supervisor'] }],
    overlord: { spec: async () => null },
    apply: () => Promise.reject(new ContrailError('UNAVAILABLE', 'Druid answered 400')),
  };
  const watch = new SupervisorWatch(supervisors, pino({ level: 'silent' }));
  const pausesS = [];
  await new Promise((resolve) => {
    const pauses = jest.spyOn(timers, 'setTimeout').mockImplementation(async (pauseMs) => {
      if (pausesS.push(pauseMs / 1000) < 9) return;
      watch.close();
      resolve(pauses.mockRestore());
    });
    watch.start({ ingest: true });
  });
  expect(pausesS).toEqual([4, 8, 16, 32, 64, 128, 256, 300, 300]);
});

test("a Broker's URL given for the Overlord is told, with the flag", async () => {
  expect(await problemsWith(404)).toEqual([expect.stringContaining('--druid-overlord')]);
});
