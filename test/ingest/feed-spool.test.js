import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gunzipSync, gzipSync } from 'node:zlib';
import { digest } from '../../ingest/digest.js';
import { tokenFor, useServers } from '../server/test-server.js';
import { OPERATOR_TOKEN, scratchFolder, startCommand } from '../support/contrail.js';
import { numberedLines } from '../support/kafka.js';
import { until } from '../support/until.js';
import { NOON_MS } from '../transform/example-lines.js';
import { receiverPort } from './receiver-port.js';
import { storedMessages } from './stored-messages.js';

const { start, services } = useServers();
const LINES_PER_FILE = 200;

let serverUrl, dataDirectory, decoder, proxy, cleanups;
beforeAll(async () => ({ url: serverUrl } = await start()));
beforeEach(async () => {
  cleanups = [];
  dataDirectory = join(scratchFolder(), 'data');
  [decoder, proxy] = [await startDecoder(), await startProxy()];
});
afterEach(() => Promise.all(cleanups.map((cleanup) => cleanup())));

async function startDecoder() {
  const started = await receiverPort();
  cleanups.push(started.close);
  return { ...started, connectionCount: 0 };
}

/** Forwards to the server. `injectFault` gets each request's records and `forward`; a null result drops the connection. */
async function startProxy() {
  const started = { lineCounts: [], injectFault: (_records, forward) => forward() };
  const server = createServer(async (request, response) => {
    const body = await buffer(request).catch(() => null);
    if (!body) return;
    const records = String(gunzipSync(body)).trimEnd().split('\n');
    started.lineCounts.push(records.length);
    const { host: _host, connection: _connection, 'content-length': _length, ...headers } = request.headers;
    const forward = (forwarded = records) =>
      fetch(`${serverUrl}/ingest`, { method: 'POST', headers, body: gzipSync(forwarded.join('\n')) });
    const result = await started.injectFault(records, forward);
    if (result) response.writeHead(result.status).end(await result.text());
    else response.destroy();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  cleanups.push(() => server.close().closeAllConnections());
  return Object.assign(started, { url: `http://127.0.0.1:${server.address().port}` });
}

const respondWith = (status) => new Response('', { status });

async function startFeedCommand(
  receiver,
  { from = decoder, url = proxy.url, token = OPERATOR_TOKEN, flags = [] } = {},
) {
  const command = startCommand(
    [
      'feed',
      `--from=127.0.0.1:${from.port}`,
      `--receiver=${receiver}`,
      `--server=${url}`,
      `--data=${dataDirectory}`,
      ...flags,
    ],
    { env: { CONTRAIL_TOKEN: token } },
  );
  cleanups.push(() => command.stop('SIGKILL'));
  const socket = await from.connection(++from.connectionCount);
  return Object.assign(command, { writeLines: (lines) => socket.write(`${lines.join('\n')}\n`) });
}

/** Runs a feed while the server is unavailable, until `lines` are in its spool. */
async function spoolLines(receiver, lines, options) {
  const { injectFault } = proxy;
  proxy.injectFault = () => respondWith(503);
  const feed = await startFeedCommand(receiver, options);
  feed.writeLines(lines);
  await until(() => feed.stderr.includes('Cannot send'));
  expect(await feed.stop()).toBe(0);
  proxy.injectFault = injectFault;
}

/** Writes a spool as release 0.1.0 did: no settings file, default modes, and a file for each 2 s of lines. */
function writeLegacySpool(receiver, lines, { host = '127.0.0.1', port = decoder.port, getSource = () => 'run' } = {}) {
  const directory = join(dataDirectory, 'spool', digest(receiver, host, String(port)));
  mkdirSync(directory, { recursive: true });
  for (let first = 0; first < lines.length; first += LINES_PER_FILE) {
    const records = lines.slice(first, first + LINES_PER_FILE).map((line, index) => {
      return `${JSON.stringify({ line, readAt: NOON_MS, source: getSource(first), sequence: first + index })}\n`;
    });
    writeFileSync(join(directory, `${first / LINES_PER_FILE + 1}.ndjson.gz`), gzipSync(records.join('')));
  }
  return directory;
}

const listSpoolPaths = () =>
  readdirSync(join(dataDirectory, 'spool'), { recursive: true }).map((name) => join(dataDirectory, 'spool', name));
const listBatchPaths = () => listSpoolPaths().filter((path) => path.endsWith('.ndjson.gz'));
const waitUntilSpoolsAreEmpty = () => until(() => listBatchPaths().length === 0);

/** Waits for `expectedLines`, and asserts that they are all that `receiver` has, in order. */
async function expectStoredOnce(receiver, expectedLines) {
  const messages = await until(async () => {
    const stored = await storedMessages(services.log, receiver);
    return stored.length >= expectedLines.length && stored;
  });
  const firstMismatchIndex = messages.findIndex(({ raw }, index) => raw !== expectedLines[index]);
  expect([messages.length, firstMismatchIndex]).toEqual([expectedLines.length, -1]);
  return messages;
}

describe('a backlog', () => {
  test('goes out in full batches, which never join two sources, before the live lines', async () => {
    const lines = numberedLines(0, 12_010);
    writeLegacySpool('joined', lines.slice(0, 12_000), { getSource: (first) => (first < 11_000 ? 'first' : 'second') });
    (await startFeedCommand('joined')).writeLines(lines.slice(12_000));
    await expectStoredOnce('joined', lines);
    expect(proxy.lineCounts).toEqual([10_000, 1000, 1000, 10]);
  });

  test('is stored once when a response is lost, and when only part of a request is stored', async () => {
    const lines = numberedLines(0, 3000);
    writeLegacySpool('retried', lines);
    proxy.injectFault = (records, forward) => {
      if (proxy.lineCounts.length === 1) return forward(records.slice(0, 333)).then(() => respondWith(503));
      return proxy.lineCounts.length === 2 ? forward().then(() => null) : forward();
    };
    await startFeedCommand('retried');
    await waitUntilSpoolsAreEmpty();
    await expectStoredOnce('retried', lines);
  });

  test.each([
    ['times out', 'slow-link', () => null],
    ['is over a proxy’s limit', 'body-limit', () => respondWith(413)],
  ])('is sent in smaller requests if a large one %s', async (_name, receiver, fail) => {
    const lines = numberedLines(0, 3000);
    writeLegacySpool(receiver, lines);
    proxy.injectFault = (records, forward) => (records.length > 1300 ? fail() : forward());
    await startFeedCommand(receiver);
    await waitUntilSpoolsAreEmpty();
    await expectStoredOnce(receiver, lines);
  });

  test('is stored once when the feed is killed with a file half sent and a batch in flight', async () => {
    const lines = numberedLines(0, 4000);
    writeLegacySpool('killed', lines);
    // The limit falls to 1,250 lines, which ends within a file. The next request is stored, but never acknowledged.
    proxy.injectFault = async (_records, forward) => {
      const requestCount = proxy.lineCounts.length;
      if (requestCount <= 3) return respondWith(503);
      const result = await forward();
      if (requestCount === 5) await (await killed).stop('SIGKILL');
      return result;
    };
    const killed = startFeedCommand('killed');
    await (
      await killed
    ).exited;
    await startFeedCommand('killed');
    await waitUntilSpoolsAreEmpty();
    await expectStoredOnce('killed', lines);
    expect(proxy.lineCounts.slice(3)).toEqual([1250, 2500, 2800]);
  });
});

describe('spooled lines', () => {
  const [EARLIER_LINES, LATER_LINES] = [numberedLines(0, 3), numberedLines(3, 3)];

  test('keep their order and location when --from and --location change', async () => {
    await spoolLines('moved', EARLIER_LINES, { flags: ['--location=50,4'] });
    const earlierDirectory = dirname(listBatchPaths()[0]);
    const feed = await startFeedCommand('moved', { from: await startDecoder(), flags: ['--location=51,4'] });
    feed.writeLines(LATER_LINES);
    const messages = await expectStoredOnce('moved', [...EARLIER_LINES, ...LATER_LINES]);
    expect(messages.map((message) => message.receiverLatitude)).toEqual([50, 50, 50, 51, 51, 51]);
    expect(existsSync(earlierDirectory)).toBe(false);
  });

  test('keep their receiver when --receiver and its feeder token change', async () => {
    await spoolLines('old-id', EARLIER_LINES, { token: await tokenFor('FEEDER', { receiverId: 'old-id' }) });
    const feed = await startFeedCommand('new-id', { token: await tokenFor('FEEDER', { receiverId: 'new-id' }) });
    feed.writeLines(LATER_LINES);
    await expectStoredOnce('old-id', EARLIER_LINES);
    await expectStoredOnce('new-id', LATER_LINES);
  });

  test('of a receiver that the token cannot send for are retained, and delay no others', async () => {
    await spoolLines('forbidden', EARLIER_LINES);
    const feed = await startFeedCommand('allowed', { token: await tokenFor('FEEDER', { receiverId: 'allowed' }) });
    await until(() => feed.stderr.includes("its token's receiver id"));
    feed.writeLines(LATER_LINES);
    await expectStoredOnce('allowed', LATER_LINES);
    await feed.stop();
    await startFeedCommand('allowed');
    await expectStoredOnce('forbidden', EARLIER_LINES);
  });

  test('go to another --server only once their destination is removed, even from the same receiver', async () => {
    await spoolLines('rerouted', EARLIER_LINES);
    const settingsPath = join(dirname(listBatchPaths()[0]), 'settings.json');
    for (const receiver of ['unrelated', 'rerouted']) {
      const otherFeed = await startFeedCommand(receiver, { url: serverUrl });
      await until(() => otherFeed.stderr.includes('for another destination'));
      await otherFeed.stop();
    }
    expect(await storedMessages(services.log, 'rerouted')).toEqual([]);

    const { destination: _destination, ...settings } = JSON.parse(readFileSync(settingsPath, 'utf8'));
    writeFileSync(settingsPath, JSON.stringify(settings));
    await startFeedCommand('rerouted', { url: serverUrl });
    await expectStoredOnce('rerouted', EARLIER_LINES);
  });

  test('of a feed that is running are left to it', async () => {
    proxy.injectFault = (records, forward) => (records[0].includes(EARLIER_LINES[0]) ? respondWith(503) : forward());
    (await startFeedCommand('running')).writeLines(EARLIER_LINES);
    await until(() => listBatchPaths().length > 0);
    const otherFeed = await startFeedCommand('neighbour');
    otherFeed.writeLines(LATER_LINES);
    await expectStoredOnce('neighbour', LATER_LINES);
    expect(await otherFeed.stop()).toBe(0);
    expect(otherFeed.stderr).not.toContain('"receiver":"running"');
  });

  test('of release 0.1.0 are sent after --from changes, and those of an unknown receiver once it is named', async () => {
    writeLegacySpool('legacy', EARLIER_LINES, { host: 'localhost', port: 30003 });
    const unknownDirectory = writeLegacySpool('forgotten', LATER_LINES);
    const feed = await startFeedCommand('legacy');
    await expectStoredOnce('legacy', EARLIER_LINES);
    await feed.stop();
    expect(feed.stderr.split('\n').find((text) => text.includes('unknown receiver'))).toContain(unknownDirectory);

    writeFileSync(join(unknownDirectory, 'settings.json'), '{"receiver": "forgotten"}');
    await startFeedCommand('legacy');
    await expectStoredOnce('forgotten', LATER_LINES);
  });

  test('are private to their user, and no operator token is written with them', async () => {
    await spoolLines('private', EARLIER_LINES);
    expect(listBatchPaths()).toHaveLength(1);
    for (const path of [dataDirectory, join(dataDirectory, 'spool'), ...listSpoolPaths()]) {
      const stats = statSync(path);
      expect([path, stats.mode & 0o777]).toEqual([path, stats.isDirectory() ? 0o700 : 0o600]);
      if (stats.isFile()) expect(readFileSync(path, 'latin1')).not.toContain(OPERATOR_TOKEN);
    }
  });

  test('of release 0.1.0 become private', async () => {
    writeLegacySpool('public', EARLIER_LINES);
    await startFeedCommand('public');
    expect(statSync(join(dataDirectory, 'spool')).mode & 0o777).toBe(0o700);
  });
});
