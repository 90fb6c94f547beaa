import { mkdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { parseEnv } from 'node:util';
import { HOST, PORTS, stateFolder } from './addresses.js';
import { fetchJars } from './fetch-jars.js';
import { writeProperties } from './write-properties.js';

/** For the services that only coordinate, the optimising compiler costs more CPU than it saves. */
const LIGHT_JVM = ['-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC'];

/** The JDK's internals that Druid reaches into. */
const OPENED_PACKAGES = [
  'java.base/java.io',
  'java.base/java.lang',
  'java.base/java.nio',
  'java.base/jdk.internal.misc',
  'java.base/jdk.internal.ref',
  'java.base/sun.nio.ch',
  'jdk.management/com.sun.management.internal',
];

/** Druid without a Router, and the ZooKeeper that it needs. */
export const druidServices = {
  zookeeper: {
    port: PORTS.zookeeper,
    prepare(folder) {
      writeProperties(join(folder, 'zoo.cfg'), {
        dataDir: join(folder, 'data'),
        clientPortAddress: HOST,
        clientPort: PORTS.zookeeper,
        'admin.enableServer': false,
      });
      return [
        '-Xmx128m',
        ...LIGHT_JVM,
        '-cp',
        druidJars(),
        'org.apache.zookeeper.server.ZooKeeperServerMain',
        'zoo.cfg',
      ];
    },
    isReady: (logPath) => readFileSync(logPath, 'utf8').includes('Snapshot taken'),
  },
  coordinator: druidService('coordinator', ['-Xmx768m', ...LIGHT_JVM], () =>
    get('coordinator', '/druid/indexer/v1/supervisor'),
  ),
  broker: druidService('broker', ['-Xmx1g'], () => get('broker', '/druid/broker/v1/readiness')),
  historical: druidService('historical', ['-Xmx512m'], () => get('historical', '/druid/historical/v1/readiness')),
  indexer: druidService('indexer', ['-Xmx3g'], async () => {
    if (!(await get('indexer', '/status/health'))) return false;
    const workers = await get('coordinator', '/druid/indexer/v1/workers');
    return workers?.body.includes(`${HOST}:${PORTS.indexer}`);
  }),
};

function druidService(role, jvmOptions, isReady) {
  return {
    port: PORTS[role],
    isReady,
    prepare(folder) {
      mkdirSync(join(folder, 'tmp'), { recursive: true });
      writeProperties(join(folder, 'runtime.properties'), { ...sharedSettings(), ...localSettings(role, folder) });
      return [
        ...jvmOptions,
        '-XX:MaxDirectMemorySize=1500m',
        '-Duser.timezone=UTC',
        '-Dfile.encoding=UTF-8',
        `-Djava.io.tmpdir=${join(folder, 'tmp')}`,
        '-Djava.util.logging.manager=org.apache.logging.log4j.jul.LogManager',
        ...OPENED_PACKAGES.map((name) => `--add-opens=${name}=ALL-UNNAMED`),
        '-cp',
        [folder, druidJars()].join(delimiter),
        'org.apache.druid.cli.Main',
        'server',
        role,
      ];
    },
  };
}

function druidJars() {
  return fetchJars(join(import.meta.dirname, 'jars', 'druid.pom.xml'));
}

function sharedSettings() {
  const variables = parseEnv(readFileSync(join(import.meta.dirname, 'druid.env'), 'utf8'));
  return Object.fromEntries(Object.entries(variables).map(([name, value]) => [name.replaceAll('_', '.'), value]));
}

function localSettings(role, folder) {
  return {
    'druid.service': `druid/${role}`,
    'druid.host': HOST,
    'druid.bindOnHost': true,
    'druid.plaintextPort': PORTS[role],
    // The Kafka extension is on the class path already.
    'druid.extensions.loadList': '[]',
    'druid.zk.service.host': `${HOST}:${PORTS.zookeeper}`,
    'druid.metadata.storage.type': 'derby',
    'druid.metadata.storage.connector.host': HOST,
    'druid.metadata.storage.connector.port': PORTS.derby,
    'druid.metadata.storage.connector.connectURI': `jdbc:derby://${HOST}:${PORTS.derby}/metadata;create=true`,
    'druid.storage.type': 'local',
    'druid.storage.storageDirectory': join(stateFolder(), 'segments'),
    'druid.indexer.logs.type': 'file',
    'druid.indexer.logs.directory': join(stateFolder(), 'task-logs'),
    'druid.indexer.task.baseDir': join(folder, 'tasks'),
    'druid.segmentCache.locations': JSON.stringify([{ path: join(folder, 'segment-cache'), maxSize: '20g' }]),
  };
}

/** Null unless the service answers with success. */
async function get(role, path) {
  try {
    const response = await fetch(`http://${HOST}:${PORTS[role]}${path}`, { signal: AbortSignal.timeout(5000) });
    const body = await response.text();
    return response.ok ? { body } : null;
  } catch {
    return null;
  }
}
