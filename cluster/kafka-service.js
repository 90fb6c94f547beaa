import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { HOST, PORTS, REPLICATED_PORTS, secureKafka } from './addresses.js';
import { fetchJars } from './fetch-jars.js';
import { writeProperties } from './write-properties.js';

const SCRAMS = ['SCRAM-SHA-256', 'SCRAM-SHA-512'];

const CONTROLLER_NODE_ID = 100;
/** The nodes are formatted separately, and must agree on it. */
const REPLICATED_CLUSTER_ID = Buffer.from('contrail-cluster').toString('base64url');
/** Four JVMs share the machine, so each gets a small heap and the cheapest compiler and garbage collector. */
const SMALL_JVM_OPTIONS = ['-Xmx320m', '-XX:+UseSerialGC', '-XX:TieredStopAtLevel=1'];

const COMMON_SETTINGS = {
  'log.dirs': 'data',
  'controller.listener.names': 'CONTROLLER',
  'listener.security.protocol.map': 'PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL,CONTROLLER:PLAINTEXT',
  'offsets.topic.num.partitions': 1,
  'transaction.state.log.num.partitions': 1,
  // As on managed services, so that nothing comes to depend on it.
  'auto.create.topics.enable': false,
  'group.initial.rebalance.delay.ms': 0,
};

const REPLICATED_SETTINGS = {
  'controller.quorum.voters': `${CONTROLLER_NODE_ID}@${HOST}:${REPLICATED_PORTS.controller}`,
  'default.replication.factor': 3,
  'min.insync.replicas': 2,
  // A resource is open to all until it has an ACL.
  'authorizer.class.name': 'org.apache.kafka.metadata.authorizer.StandardAuthorizer',
  'allow.everyone.if.no.acl.found': true,
  // A killed broker leads its partitions, and cannot register again, until its session expires.
  'broker.session.timeout.ms': 6000,
  'broker.heartbeat.interval.ms': 500,
  // The default of 128 MB would take much of the heap.
  'log.cleaner.dedupe.buffer.size': 16 * 1024 * 1024,
};

/** One Kafka node that is its own controller. */
export const kafkaService = createKafkaService({
  port: PORTS.kafka,
  jvmOptions: ['-Xmx768m'],
  prepareNode(run) {
    if (!existsSync(secureKafka().caFile)) makeCertificate(run);
    const { username, password } = secureKafka();
    const users = SCRAMS.flatMap((scram) => ['--add-scram', `${scram}=[name=${username},password=${password}]`]);
    const clusterId = randomBytes(16).toString('base64url');
    return { settings: getSingleNodeSettings(), formatOptions: [`--cluster-id=${clusterId}`, ...users] };
  },
});

/** `kafka-N` is the broker with id N. The controller is a process of its own, so any brokers can be stopped. */
export const replicatedKafkaServices = {
  'kafka-controller': createReplicatedNode(REPLICATED_PORTS.controller, CONTROLLER_NODE_ID, 'controller', 'CONTROLLER'),
  ...Object.fromEntries(
    REPLICATED_PORTS.brokers.map((port, index) => [
      `kafka-${index + 1}`,
      createReplicatedNode(port, index + 1, 'broker', 'PLAINTEXT'),
    ]),
  ),
};

function createReplicatedNode(port, nodeId, role, listenerName) {
  const node = { 'node.id': nodeId, 'process.roles': role, listeners: `${listenerName}://${HOST}:${port}` };
  return createKafkaService({
    port,
    jvmOptions: SMALL_JVM_OPTIONS,
    prepareNode: () => ({
      settings: { ...REPLICATED_SETTINGS, ...node },
      formatOptions: [`--cluster-id=${REPLICATED_CLUSTER_ID}`],
    }),
  });
}

function createKafkaService({ port, jvmOptions, prepareNode }) {
  return {
    port,

    prepare(directory) {
      const java = [...jvmOptions, '-cp', fetchJars(join(import.meta.dirname, 'jars', 'kafka.pom.xml'))];
      const run = (command, args) => execFileSync(command, args, { cwd: directory, stdio: 'pipe' });
      const { settings, formatOptions } = prepareNode(run);
      writeProperties(join(directory, 'server.properties'), { ...COMMON_SETTINGS, ...settings });
      if (!existsSync(join(directory, 'data', 'meta.properties'))) {
        run('java', [...java, 'kafka.tools.StorageTool', 'format', '--config=server.properties', ...formatOptions]);
      }
      return [...java, 'kafka.Kafka', 'server.properties'];
    },

    // The port opens well before the broker serves.
    isReady: (logPath) => readFileSync(logPath, 'utf8').includes('Kafka Server started'),
  };
}

function getSingleNodeSettings() {
  const { username, password } = secureKafka();
  const security = 'org.apache.kafka.common.security';
  const scramLogin = `${security}.scram.ScramLoginModule required;`;
  const clientListeners = `PLAINTEXT://${HOST}:${PORTS.kafka},SASL_SSL://${HOST}:${PORTS.kafkaSecure}`;
  return {
    'node.id': 1,
    'process.roles': 'broker,controller',
    'controller.quorum.voters': `1@${HOST}:${PORTS.kafkaController}`,
    listeners: `${clientListeners},CONTROLLER://${HOST}:${PORTS.kafkaController}`,
    'advertised.listeners': clientListeners,

    'ssl.keystore.type': 'PKCS12',
    'ssl.keystore.location': 'keystore.p12',
    'ssl.keystore.password': password,
    'sasl.enabled.mechanisms': ['PLAIN', ...SCRAMS].join(),
    'listener.name.sasl_ssl.plain.sasl.jaas.config': `${security}.plain.PlainLoginModule required user_${username}="${password}";`,
    'listener.name.sasl_ssl.scram-sha-256.sasl.jaas.config': scramLogin,
    'listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config': scramLogin,

    // The internal topics expect three brokers.
    'offsets.topic.replication.factor': 1,
    'transaction.state.log.replication.factor': 1,
    'transaction.state.log.min.isr': 1,
    'share.coordinator.state.topic.replication.factor': 1,
    'share.coordinator.state.topic.min.isr': 1,
  };
}

function makeCertificate(run) {
  const { password, caFile } = secureKafka();
  const entry = ['-keystore', 'keystore.p12', '-storepass', password, '-alias', 'broker'];
  const subject = ['-dname', 'CN=localhost', '-ext', `SAN=ip:${HOST},dns:localhost`, '-validity', '3650'];
  run('keytool', ['-genkeypair', '-keyalg', 'EC', ...entry, ...subject]);
  run('keytool', ['-exportcert', '-rfc', '-file', caFile, ...entry]);
}
