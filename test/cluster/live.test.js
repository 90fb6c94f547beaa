import { once } from 'node:events';
import { createServer } from 'node:http';
import { line, post } from '../live/lines.js';
import { listen } from '../live/listen.js';
import { apiAt } from '../support/api.js';
import { newPipeline, startServer } from '../support/contrail.js';
import { until } from '../support/until.js';

const pipeline = newPipeline();
const brokenDruid = createServer((request) => request.socket.destroy());
const stops = [() => brokenDruid.close()];

async function start(...flags) {
  const druid = `http://127.0.0.1:${brokenDruid.address().port}`;
  const server = await startServer([...pipeline.kafkaFlags, '--druid', druid, ...flags], { ready: false });
  const api = apiAt(server.url);
  const client = api.socket({ lazy: false, onNonLazyError() {} });
  stops.push(server.stop, client.dispose);
  await until(() => api.query('{ airspace { totalCount } }'), 'the sky to fill');
  return { api, client };
}

beforeAll(() => once(brokenDruid.listen(0, '127.0.0.1'), 'listening'));
afterAll(async () => {
  for (const stop of stops.reverse()) await stop();
});

test('while Druid is down, further servers resume a cursor of the first, refill their sky and go on live', async () => {
  const MESSAGES = 'subscription ($after: String) { messages(after: $after) { cursor messages { raw } } }';
  const rawOf = (batches) => batches.flatMap(({ messages }) => messages.map((message) => message.raw));
  const linesAt = (longitude) =>
    ['110001', '110002', '110003'].map((it) => line(it, Date.now(), { at: [50, longitude] }));

  const first = await start();
  const tape = listen(first.client, MESSAGES);
  await tape.until((batches) => batches.length > 0);
  const second = await start('--no-ingest');
  await post(first.api, linesAt(8));
  await tape.until((batches) => rawOf(batches).length === 3);
  tape.stop();
  const missed = linesAt(8.001);
  await post(first.api, missed);

  const rest = listen(second.client, MESSAGES, { after: tape.values.at(-1).cursor });
  await rest.until((batches) => rawOf(batches).length >= 3);
  expect(rawOf(rest.values).sort()).toEqual(missed);

  const third = await start('--no-ingest');
  const sky = third.client.iterate({
    query: `subscription ($during: TimeRange!) {
      airspace(first: 1) { updated { longitude aircraft { track(during: $during) { positionCount } } } } }`,
    variables: { during: { from: new Date(Date.now() - 600_000).toISOString(), to: new Date().toISOString() } },
  });
  for (const longitude of [8.001, 8.002]) {
    const { data, errors } = (await sky.next()).value;
    expect(data.airspace.updated).toEqual([{ longitude, aircraft: { track: null } }]);
    expect(errors.map((error) => error.extensions.code)).toEqual(['UNAVAILABLE']);
    await post(first.api, linesAt(8.002));
  }
});
