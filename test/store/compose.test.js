import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { parseEnv } from 'node:util';
import { runCommand, scratchFolder } from '../support/contrail.js';
import { until } from '../support/until.js';

/** Checking the file needs no Docker engine, only Compose itself. */
const COMPOSE = [['docker-compose'], ['docker', 'compose']].find(
  ([program, ...args]) => spawnSync(program, [...args, 'version']).status === 0,
);

const HAS_NGINX = spawnSync('nginx', ['-v']).status === 0;

function loadProject(...flags) {
  const [program, ...args] = COMPOSE;
  return JSON.parse(execFileSync(program, [...args, ...flags, 'config', '--format=json']));
}

(COMPOSE ? describe : describe.skip)('docker-compose.yml', () => {
  const config = (...flags) => loadProject(...flags).services;
  const testedVersion = (name, pattern) => pattern.exec(readFileSync(`cluster/jars/${name}.pom.xml`, 'utf8'))[1];
  const druids = () => Object.values(config()).filter(({ image }) => image?.startsWith('apache/druid'));

  test('pins Kafka and Druid to the versions that the cluster tests run', () => {
    expect(config().kafka.image).toBe(
      `apache/kafka:${testedVersion('kafka', /kafka_2\.13<\/artifactId>\s*<version>(.+)</)}`,
    );
    const image = `apache/druid:${testedVersion('druid', /<druid>(.+)<\/druid>/)}`;
    expect(druids().map((service) => service.image)).toEqual(Array(5).fill(image));
  });

  test("gives every Druid service the tested cluster's settings, and the Kafka extension", () => {
    const shared = { ...parseEnv(readFileSync('cluster/druid.env', 'utf8')) };
    for (const { environment } of druids()) {
      expect(environment).toMatchObject(shared);
      expect(JSON.parse(environment.druid_extensions_loadList)).toContain('druid-kafka-indexing-service');
    }
  });

  test('publishes ports on loopback only, and checks the health of every image', () => {
    const services = Object.values(config());
    expect(services.flatMap(({ ports = [] }) => ports.map((port) => port.host_ip))).toEqual(Array(3).fill('127.0.0.1'));
    expect(services.filter(({ image, healthcheck }) => image && !healthcheck?.test)).toEqual([]);
  });

  test('exposes Druid to the host only through the proxy', () => {
    const { services, networks } = loadProject();
    for (const service of [...druids(), services.zookeeper, services.postgres]) {
      expect(service.ports).toBeUndefined();
      expect(Object.keys(service.networks)).toEqual(['druid']);
    }
    expect(networks.druid).toMatchObject({
      internal: true,
      driver_opts: { 'com.docker.network.bridge.inhibit_ipv4': 'true' },
    });
    // An internal network publishes no ports, so these need both.
    for (const name of ['contrail', 'kafka', 'druid-proxy']) {
      expect(Object.keys(services[name].networks)).toEqual(['default', 'druid']);
    }
  });

  test('gives every Druid service its host name, a console log and the platform of its image', () => {
    const services = config();
    for (const name of ['coordinator', 'broker', 'historical', 'indexer', 'router']) {
      expect(services[name]).toMatchObject({
        platform: 'linux/amd64',
        environment: { druid_host: name, DRUID_LOG4J: expect.stringMatching(/<Console name="(\w+)">.*ref="\1"/) },
      });
    }
  });

  test('makes the single broker fsync every batch', () => {
    expect(config().kafka.environment.KAFKA_LOG_FLUSH_INTERVAL_MESSAGES).toBe('1');
  });

  test('lets no slow start of Kafka or Druid abort the demo', () => {
    const awaitedNames = Object.values(config('--profile=demo')).flatMap(({ depends_on: dependencies = {} }) =>
      Object.keys(dependencies).filter((name) => dependencies[name].condition === 'service_healthy'),
    );
    expect(new Set(awaitedNames)).toEqual(new Set(['postgres', 'zookeeper']));
  });

  test('starts the simulator only under the demo profile', () => {
    expect(config().simulator).toBeUndefined();
    expect(config('--profile=demo').simulator.command[0]).toBe('simulate');
  });

  test('uses only variables and flags that the commands have', async () => {
    const { contrail, simulator } = config('--profile=demo');
    const [serve, simulate] = await Promise.all(['serve', 'simulate'].map((name) => runCommand([name, '--help'])));
    for (const variable of Object.keys(contrail.environment)) expect(serve.stdout).toContain(`${variable})`);
    for (const flag of simulator.command.slice(1)) expect(simulate.stdout).toContain(`${flag.split('=')[0]} <`);
  });
});

(COMPOSE && HAS_NGINX ? describe : describe.skip)("the configuration of Druid's proxy, in nginx", () => {
  const upstream = createServer(async (incoming, response) =>
    response.end(`${incoming.method} ${incoming.url} ${(await text(incoming)).length}`),
  );
  let nginx;
  let socketPath;

  beforeAll(async () => {
    await once(upstream.listen(0, '127.0.0.1'), 'listening');
    const directory = scratchFolder();
    socketPath = join(directory, 'nginx.sock');
    const servers = loadProject()
      .configs['druid-proxy'].content.replaceAll('$$', '$')
      .replaceAll('listen 8888', `listen unix:${socketPath}`)
      .replace('router:8888', `127.0.0.1:${upstream.address().port}`)
      .replace(/resolver .*;/, '');
    const tempPaths = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((name) => `${name}_temp_path ${name};`);
    writeFileSync(
      join(directory, 'nginx.conf'),
      `user root root; daemon off; master_process off; pid nginx.pid; events {} http { access_log off; ${tempPaths.join('')} ${servers} }`,
    );
    nginx = spawn('nginx', ['-p', directory, '-c', 'nginx.conf', '-e', 'stderr'], { stdio: 'inherit' });
    await until(() => existsSync(socketPath), 'nginx to listen', 20_000);
  });

  afterAll(() => {
    nginx?.kill();
    upstream.close();
  });

  async function postQuery(headers, body = '{}') {
    const outgoing = request({ socketPath, method: 'POST', path: '/druid/v2/sql?pretty', headers, agent: false });
    const [response] = await once(outgoing.end(body), 'response');
    return { status: response.statusCode, body: await text(response) };
  }

  test.each([
    { host: '127.0.0.1:8888' },
    { host: 'host.docker.internal:8888' },
    { host: 'localhost:8888', origin: 'http://localhost:8888' },
  ])('forwards a request with %j', async (headers) => {
    expect(await postQuery(headers, 'x'.repeat(2_000_000))).toEqual({
      status: 200,
      body: 'POST /druid/v2/sql?pretty 2000000',
    });
  });

  test.each([
    { host: 'rebound.example:8888' },
    { host: 'localhost.rebound.example:8888', origin: 'http://localhost.rebound.example:8888' },
    { host: '127.0.0.1:8888', origin: 'https://other.example' },
    { host: '127.0.0.1:8888', origin: 'null' },
  ])('rejects a request with %j', async (headers) => {
    expect((await postQuery(headers)).status).toBe(403);
  });
});
