import { graphql } from 'graphql';
import { pino } from 'pino';
import { rawEntry, receiverHeaders } from '../../ingest/raw-entry.js';
import { openTransformer } from '../../ingest/transform/open-transformer.js';
import { buildSchema } from '../../resolvers/schema.js';
import { startSky } from '../../src/live/start-sky.js';
import { ContrailError } from '../../src/model/contrail-error.js';
import { openEmbedded } from '../../src/store/duckdb/open-embedded.js';
import { scratchFolder } from '../support/contrail.js';
import { until } from '../support/until.js';

const logger = pino({ level: 'silent' });
const schema = buildSchema();
const location = { latitude: 50, longitude: 8 };
const open = () => {
  const retention = { messageDays: null, rollUpDays: null };
  const settings = { folder: scratchFolder(), memoryMb: 128, topic: 'adsb-raw', retention, queryTimeoutMs: 60_000 };
  return openEmbedded(settings, logger, Date.now);
};
let fed, empty, sky;

beforeAll(async () => {
  [fed, empty] = await Promise.all([open(), open()]);
  await fed.log.startTransform(openTransformer);
  sky = startSky(fed.log, Date.now, logger);
  await until(() => sky.isFilled);
  const line = 'MSG,5,1,1,C02001,1,,,,,,30000,,,,,,,,,,0';
  await fed.log.append([rawEntry(line, receiverHeaders({ id: 'roof', location }), Date.now())]);
  await until(() => sky.receivers().get('roof')?.messagesPerSecond > 0);
});

afterAll(async () => {
  await sky.close();
  for (const { log, store } of [fed, empty]) {
    await log.close();
    await store.close();
  }
});

const ask = (reader, source) => graphql({ schema, source, contextValue: { sky, reader, clock: Date.now } });

test('a receiver that is online and not yet stored is listed', async () => {
  const query = '{ dataRange { from } receivers { nodes { id online firstSeen } } }';
  expect(await ask(empty.store.reader(), query)).toEqual({
    data: { dataRange: null, receivers: { nodes: [{ id: 'roof', online: true, firstSeen: expect.any(String) }] } },
  });
});

test('while the store is down, what is live is answered and the rest is an error', async () => {
  const down = { rows: () => Promise.reject(new ContrailError('UNAVAILABLE', 'The store is down.')) };
  const { data, errors } = await ask(
    down,
    `{
      all: receivers { nodes { id } }
      live: receivers(online: true) { nodes { id } }
      receiver(id: "roof") { online messagesPerSecond location { latitude longitude } lastSeen firstSeen }
    }`,
  );
  expect(data).toEqual({
    all: null,
    live: { nodes: [{ id: 'roof' }] },
    receiver: {
      online: true,
      messagesPerSecond: expect.any(Number),
      location,
      lastSeen: expect.any(String),
      firstSeen: null,
    },
  });
  expect(errors.map((error) => error.extensions.code)).toEqual(['UNAVAILABLE', 'UNAVAILABLE']);
});
