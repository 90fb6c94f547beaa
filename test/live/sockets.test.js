import { once } from 'node:events';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import WebSocket from 'ws';
import { LIMITS } from '../../src/server/limits.js';
import { Wire } from '../../src/server/socket/wire.js';
import { useServers } from '../server/test-server.js';
import { apiAt } from '../support/api.js';
import { until } from '../support/until.js';
import { addressOf, entriesOf, line } from './lines.js';
import { listen } from './listen.js';

const { start, schema, services } = useServers();
let url;
beforeAll(async () => ({ url } = await start({ anonymous: 'AUDITOR' })));

/** A client that can misbehave in ways that the stock one cannot. */
async function connect(serverUrl = url) {
  const socket = new WebSocket(`${serverUrl.replace('http', 'ws')}/graphql`, 'graphql-transport-ws');
  const send = (message) => socket.send(JSON.stringify(message));
  const frames = [];
  const closed = once(socket, 'close').then(([code]) => code);
  await once(socket, 'open');
  send({ type: 'connection_init' });
  await Promise.race([once(socket, 'message'), closed]);
  socket.on('message', (data) => frames.push(JSON.parse(data)));
  return {
    socket,
    frames,
    closed,
    send,
    subscribe: (id, query) => send({ id, type: 'subscribe', payload: { query } }),
  };
}

async function held(serverUrl = url) {
  const text = await (await fetch(`${serverUrl}/metrics`)).text();
  const gauge = (name) => Number(new RegExp(`^contrail_${name} (\\d+)`, 'm').exec(text)[1]);
  return { sockets: gauge('sockets'), subscriptions: gauge('subscriptions'), watchers: services.sky.counts().watchers };
}

const nothingIsLeft = (serverUrl) =>
  until(async () => Object.values(await held(serverUrl)).every((count) => count === 0));

const QUIET = [
  'subscription { airspace(intervalMs: 3600000, first: 0) { reset } }',
  'subscription { track(address: "ABCDEF") { positions { id } } }',
  'subscription { events(filter: { area: { circle: { center: { latitude: 0, longitude: 0 }, radiusKm: 1 } } }) { kind } }',
  'subscription { messages(filter: { receiverIds: [] }) { cursor } }',
];

describe('nothing of a subscriber remains', () => {
  test.each([
    ['it completes', ({ send }) => QUIET.forEach((_, id) => send({ id: `${id}`, type: 'complete' }))],
    ['it closes', ({ socket }) => socket.close()],
    ['its connection is cut', ({ socket }) => socket.terminate()],
    ['it breaks the protocol', ({ socket }) => socket.send('{')],
    ['it sends too large a frame', ({ socket }) => socket.send('x'.repeat(LIMITS.requestBytes + 1))],
  ])('on quiet streams, after %s', async (_, leave) => {
    const tail = jest.spyOn(services.log, 'tail');
    const client = await connect();
    QUIET.forEach((query, id) => client.subscribe(`${id}`, query));
    await until(async () => client.frames.length === 2 && (await held()).watchers === 4);
    leave(client);
    await until(async () => (await held()).subscriptions + services.sky.counts().watchers === 0);
    expect(tail.mock.calls.map(([, signal]) => signal.aborted)).toEqual([true]);
    tail.mockRestore();
    client.socket.terminate();
    await nothingIsLeft();
  });

  test('after it leaves in the instant that it subscribes', async () => {
    const client = await connect();
    for (let round = 0; round < 30; round++) {
      QUIET.forEach((query, id) => {
        client.subscribe(`${id}`, query);
        client.send({ id: `${id}`, type: 'complete' });
      });
    }
    QUIET.forEach((query, id) => client.subscribe(`${id}`, query));
    client.socket.close();
    expect(await client.closed).toBe(1005);
    await nothingIsLeft();
  });

  test('after it leaves while its history is read, which is cancelled', async () => {
    const signals = [];
    const rows = (signal) => (signals.push(signal), once(signal, 'abort').then(() => signal.throwIfAborted()));
    const slow = await start({ anonymous: 'AUDITOR' }, { rows });
    const client = await connect(slow.url);
    client.subscribe(
      '1',
      `subscription { track(address: "ABCDEF", since: "${new Date().toISOString()}") { positions { id } } }`,
    );
    await until(() => signals.length > 0);
    client.socket.terminate();
    await nothingIsLeft(slow.url);
    expect(signals[0].aborted).toBe(true);
  });
});

test('slow readers delay nobody: `airspace` skips to the newest state, and `events` is closed for a reconnect', async () => {
  // Each frame is several times what the kernel buffers for a socket.
  const wide = Array.from({ length: 100 }, (_, index) => `${'x'.repeat(250)}${index}: squawk`).join(' ');
  const addresses = Array.from({ length: 600 }, (_, index) => addressOf(index));
  const squawk = (code, who) => services.log.append(entriesOf(who.map((it) => line(it, Date.now(), { squawk: code }))));
  const healthy = apiAt(url).socket();
  const watch = listen(healthy, 'subscription { airspace(intervalMs: 50, first: 1) { updated { squawk } } }');
  const [map, alarm] = [await connect(), await connect()];
  map.subscribe('1', `subscription { airspace(intervalMs: 50) { updated { squawk ${wide} } } }`);
  alarm.subscribe('1', `subscription { events { state { ${wide} } } }`);
  await until(() => map.frames.length === 1 && services.sky.counts().watchers === 1);
  for (const { socket } of [map, alarm]) socket.pause();

  await squawk('1000', addresses);
  const codes = ['1001', '1002', '1003', '1004', '1005', '1006', '1007'];
  for (const code of codes) {
    await squawk(code, addresses.slice(0, 1));
    await watch.until((updates) => updates.at(-1)?.updated[0]?.squawk === code);
  }

  await until(() => services.sky.counts().watchers === 0, 'the stalled stream to be ended');
  for (const { socket } of [map, alarm]) socket.resume();
  expect(await alarm.closed).toBe(1013);
  const newest = () => map.frames.at(-1).payload.data.airspace.updated[0]?.squawk;
  await until(() => newest() === '1007');
  expect(map.frames.length).toBeLessThanOrEqual(3);
  map.socket.close();
  await healthy.dispose();
  await nothingIsLeft();
});

test('of many operations on a socket that is not read, only those that fit are written', async () => {
  const wide = Array.from({ length: 100 }, (_, index) => `${'y'.repeat(250)}${index}: address`).join(' ');
  const addresses = Array.from({ length: 600 }, (_, index) => addressOf(index));
  await services.log.append(entriesOf(addresses.map((address) => line(address, Date.now()))));
  await until(() => services.sky.counts().aircraft === addresses.length);
  const written = jest.spyOn(Wire.prototype, 'sendInParts');
  const client = await connect();
  client.socket.pause();
  for (const id of ['1', '2', '3', '4']) client.subscribe(id, `subscription { airspace { updated { ${wide} } } }`);
  await until(async () => written.mock.calls.length > 0 && (await held()).subscriptions === 4);
  // Long executions of one caller run in order, so any of the others would have ended before this one.
  await apiAt(url).query(`{ airspace { states { ${wide.replaceAll('y', 'z')} } } }`);
  expect(written).toHaveBeenCalledTimes(1);
  written.mockRestore();
  client.socket.terminate();
  await nothingIsLeft();
});

test('a track does not keep its history in memory once it is sent', async () => {
  setFlagsFromString('--expose-gc');
  const collectGarbage = runInNewContext('gc');
  const since = new Date(Date.now() - 60_000).toISOString();
  const lines = Array.from({ length: 50 }, (_, step) =>
    line(addressOf(0), Date.parse(since) + 1000 * step, { at: [50, 8 + step / 1000] }),
  );
  await services.log.append(entriesOf(lines));
  await until(() => services.sky.state(addressOf(0))?.longitude === 8.049);

  let oldest;
  const { resolve } = schema.getType('Position').getFields().id;
  schema.getType('Position').getFields().id.resolve = (position) => ((oldest ??= new WeakRef(position)), 'id');
  const client = await connect();
  client.subscribe('1', `subscription { track(address: "${addressOf(0)}", since: "${since}") { positions { id } } }`);
  await until(() => client.frames.length > 0);
  schema.getType('Position').getFields().id.resolve = resolve;
  expect(client.frames[0].payload.data.track.positions).toHaveLength(50);
  await until(() => (collectGarbage(), !oldest.deref()), 'the history to be freed', 10_000);
  client.socket.close();
  await nothingIsLeft();
});

test('a client that keeps asking and never reads is dropped', async () => {
  const client = await connect();
  client.socket.pause();
  const ping = { type: 'ping', payload: { filler: 'x'.repeat(200_000) } };
  await until(async () => {
    for (let count = 0; count < 20; count++) client.send(ping);
    return (await held()).sockets === 0;
  });
  client.socket.resume();
  expect(await client.closed).toBe(1006);
});

test('a socket runs only so many operations, and the one too many is told so', async () => {
  const client = await connect();
  for (let id = 0; id <= LIMITS.subscriptionsPerSocket; id++) client.subscribe(`${id}`, QUIET[1]);
  await until(() => client.frames.length > 0);
  expect(client.frames).toMatchObject([
    { id: `${LIMITS.subscriptionsPerSocket}`, type: 'error', payload: [{ extensions: { code: 'LIMIT_EXCEEDED' } }] },
  ]);
  client.socket.close();
  await nothingIsLeft();
});

test('a caller holds only so many sockets, and has room again once one has closed', async () => {
  const limit = jest.replaceProperty(LIMITS, 'socketsPerCaller', 1);
  const [first, second] = [await connect(), await connect()];
  expect(await second.closed).toBe(1013);
  first.socket.close();
  await nothingIsLeft();
  const third = await connect();
  expect(third.socket.readyState).toBe(WebSocket.OPEN);
  third.socket.close();
  limit.restore();
});
