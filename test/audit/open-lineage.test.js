import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import addFormats from 'ajv-formats';
import Ajv from 'ajv/dist/2020';
import * as fc from 'fast-check';
import { describeJobs } from '../../ingest/lineage/open-lineage-events.js';
import { startOpenLineage } from '../../ingest/lineage/start-open-lineage.js';
import { topologyOf } from '../../src/cli/topology-of.js';
import { apiAt } from '../support/api.js';
import { runCommand, scratchFolder, startServer } from '../support/contrail.js';
import { line } from '../support/sbs-lines.js';
import { until } from '../support/until.js';

/** The `spec` folder of the OpenLineage repository. No package carries its schemas. */
const SPEC = process.env.TEST_OPENLINEAGE_SPEC;
const lines = ['1000', '9999'].map((squawk) => line('AD6000', Date.now() - 300_000, { squawk }));

async function startEndpoint(handle) {
  const endpoint = createServer(handle).listen(0, '127.0.0.1');
  await once(endpoint, 'listening');
  return { endpoint, url: `http://127.0.0.1:${endpoint.address().port}/api/v1/lineage` };
}

async function runWith(handle, whileRunning, flags = []) {
  const { endpoint, url } = await startEndpoint(handle);
  const server = await startServer(['--openlineage-url', url, ...flags], {
    env: { CONTRAIL_OPENLINEAGE_API_KEY: 'key' },
  });
  try {
    await whileRunning(apiAt(server.url));
  } finally {
    await server.stop();
    endpoint.close();
  }
}

/** An endpoint that appends each event to `received`, and responds with the status that `getStatus` resolves to. */
function createRecorder(received, getStatus = () => 201) {
  return async (request, response) => {
    received.push({ ...(await json(request)), authorization: request.headers.authorization });
    response.writeHead(await getStatus()).end();
  };
}

const outputTopics = { json: 'adsb-json', quality: 'adsb-quality' };
const topology = { logNamespace: 'kafka://a:1', storeNamespace: 'druid://b:2', rawTopic: 'adsb-raw', outputTopics };
const clusterStore = {
  tableName: ({ id }) => id,
  reader: () => ({ rows: () => Promise.reject(new Error('Unavailable')) }),
};
const clusterJobs = describeJobs('contrail', topology, clusterStore, []);

const events = [];
beforeAll(async () => {
  await runWith(createRecorder(events), async (api) => {
    await until(() => events.length > 0);
    await api.load({ receiver: 'roof', lines });
  });
});

test('a run starts and completes, with its schema, its column lineage and its quality', () => {
  const [start, complete] = events;
  expect(events.map(({ eventType }) => eventType)).toEqual(['START', 'COMPLETE']);
  expect(complete).toMatchObject({ run: start.run, authorization: 'Bearer key' });
  expect(complete.job.facets.jobType.processingType).toBe('STREAMING');

  const [{ namespace, name, inputFacets }] = complete.inputs;
  expect(inputFacets.dataQualityMetrics.rowCount).toBe(2);
  expect(inputFacets.dataQualityAssertions.assertions.filter(({ success }) => !success)).toMatchObject([
    { assertion: 'SQUAWK', actual: '1' },
  ]);
  const { schema, columnLineage } = complete.outputs[0].facets;
  expect(schema.fields).toContainEqual({ name: 'altitude', type: 'long' });
  expect(columnLineage.fields.altitude.inputFields).toEqual([{ namespace, name, field: 'sbs.altitude' }]);
});

(SPEC ? test : test.skip)("every event and facet is valid by OpenLineage's published schemas", () => {
  const ajv = addFormats(new Ajv({ strict: false }));
  const facetFiles = readdirSync(join(SPEC, 'facets')).filter((file) => file.endsWith('.json'));
  for (const file of ['OpenLineage.json', ...facetFiles.map((name) => join('facets', name))]) {
    ajv.addSchema(JSON.parse(readFileSync(join(SPEC, file), 'utf8')));
  }

  const checked = new Set();
  JSON.stringify([...events, ...clusterJobs.map((job) => ({ ...events[0], ...job }))], (_, value) => {
    const schemaUrl = value?.schemaURL ?? value?._schemaURL;
    if (schemaUrl) expect(ajv.validate(schemaUrl, value) || ajv.errors).toBe(true);
    if (schemaUrl) checked.add(schemaUrl);
    return value;
  });
  expect(checked.size).toBe(7);
});

test('an endpoint that never answers holds up neither ingest nor the shutdown', async () => {
  let isAsked = false;
  await runWith(
    () => (isAsked = true),
    async (api) => {
      await until(() => isAsked);
      await api.load({ receiver: 'roof', lines });
      expect((await api.query('{ ledger { accepted } }')).ledger.accepted).toBe(2);
    },
  );
});

test('every dataset names its data source, without which Marquez cannot list sources', () => {
  const datasets = [...events, ...clusterJobs].flatMap(({ inputs, outputs }) => [...inputs, ...outputs]);
  expect(datasets).toHaveLength(25);
  for (const { namespace, facets } of datasets) {
    expect(facets.dataSource).toMatchObject({ name: namespace, uri: namespace });
  }
});

describe('the six jobs of a cluster', () => {
  async function recordEvents(getStatus, startCount) {
    const received = [];
    const { endpoint, url } = await startEndpoint(createRecorder(received, () => getStatus(received.at(-1))));
    const services = { topology, store: clusterStore, clock: Date.now };
    const stop = startOpenLineage({ url, namespace: 'contrail' }, services, { warn() {} });
    try {
      await until(() => received.length >= startCount, `${startCount} events`, 25_000);
    } finally {
      await stop();
      endpoint.close();
    }
    const getRunIds = (type) => received.filter(({ eventType }) => eventType === type).map(({ run }) => run.runId);
    return { startedIds: getRunIds('START').toSorted(), completedIds: getRunIds('COMPLETE').toSorted() };
  }

  test('all start and complete on an endpoint that takes over a second for each event', async () => {
    const { startedIds, completedIds } = await recordEvents(() => setTimeout(1200, 201), 6);
    expect(new Set(startedIds).size).toBe(6);
    expect(completedIds).toEqual(startedIds);
  });

  test('complete a run whose START is still unacknowledged at shutdown', async () => {
    const getStatus = ({ eventType, job }) =>
      eventType === 'START' && job.name === 'presence.supervisor' ? new Promise(() => {}) : 201;
    const { startedIds, completedIds } = await recordEvents(getStatus, 3);
    expect(startedIds).toHaveLength(3);
    expect(completedIds).toEqual(startedIds);
  });
});

describe('namespaces', () => {
  const getNamespace = (data) => topologyOf({ data }).storeNamespace;

  /** The rules of NamespaceName, OpenLineageDao.formatNamespaceName and NodeId in Marquez 0.50.0. */
  function expectMarquezSupports(namespace) {
    expect(namespace).toMatch(/^[a-zA-Z0-9:/_.@+-]{1,1024}$/);
    expect(`dataset:${namespace}:messages`.split(/:(?!\/\/|\d+)/)).toEqual(['dataset', namespace, 'messages']);
  }

  test.each(['/data', '/home/a.b/contrail-data_2', '/srv/a+b@c', '/srv/12:30'])(
    'the supported path %s is unchanged',
    (data) => expect(getNamespace(data)).toBe(`duckdb://${data}`),
  );

  test('an unsupported path has a stable, readable namespace', () => {
    expect(getNamespace('/srv/my données')).toBe('duckdb:///srv/my_donn_es_0a926951');
  });

  test('distinct paths have distinct namespaces that Marquez supports', () => {
    const name = fc.string({ unit: fc.constantFrom(...'a1_: =;%#\\\né東🛩'), minLength: 1, maxLength: 4 });
    const parent = fc.oneof(fc.constant(0), fc.integer({ min: 998, max: 1016 })).map((length) => 'x'.repeat(length));
    const property = fc.property(parent, fc.uniqueArray(name, { minLength: 2 }), (prefix, names) => {
      const namespaces = names.map((suffix) => getNamespace(`/${prefix}${suffix}`));
      namespaces.forEach(expectMarquezSupports);
      expect(new Set(namespaces).size).toBe(names.length);
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  test('host names are unchanged, and IPv6 addresses are supported', () => {
    expect(topologyOf({ kafka: ['kafka:19092'], druid: 'http://router:8888' })).toMatchObject({
      logNamespace: 'kafka://kafka:19092',
      storeNamespace: 'druid://router:8888',
    });
    const { logNamespace, storeNamespace } = topologyOf({ kafka: ['[::1]:9092'], druid: 'http://[::1]:8888' });
    for (const namespace of [logNamespace, storeNamespace]) {
      expectMarquezSupports(namespace);
      expect(URL.canParse(namespace)).toBe(true);
    }
  });

  test('a server sends the supported namespace in datasets and in column lineage', async () => {
    const received = [];
    const data = join(scratchFolder(), 'my données');
    await runWith(createRecorder(received), () => until(() => received.length > 0), ['--data', data]);
    const [{ inputs, outputs }] = received;
    const references = [...inputs, ...outputs, ...outputs[0].facets.columnLineage.fields.altitude.inputFields];
    expect(new Set(references.map(({ namespace }) => namespace))).toEqual(new Set([getNamespace(data)]));
  });

  test.each([
    ['is empty', ''],
    ['has a separator', 'team:prod'],
    ['is too long', 'x'.repeat(1025)],
  ])('an --openlineage-namespace that %s is rejected', async (_, name) => {
    const { status, stderr } = await runCommand(['serve', '--openlineage-namespace', name]);
    expect(status).toBe(1);
    expect(stderr).toMatch(/--openlineage-namespace.*Give 1 to 1024 characters/);
  });
});
