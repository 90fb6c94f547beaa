import { join, resolve } from 'node:path';

export const HOST = '127.0.0.1';

export const PORTS = {
  kafka: 9092,
  kafkaController: 9093,
  kafkaSecure: 9094,
  zookeeper: 2181,
  derby: 1527,
  coordinator: 8081,
  broker: 8082,
  historical: 8083,
  indexer: 8091,
};

export const KAFKA_BROKERS = `${HOST}:${PORTS.kafka}`;

/** The replicated cluster of `--brokers 3`. Its ports are its own, so it can run beside the single broker. */
export const REPLICATED_PORTS = { controller: 9190, brokers: [9191, 9192, 9193] };
export const REPLICATED_KAFKA_BROKERS = REPLICATED_PORTS.brokers.map((port) => `${HOST}:${port}`).join();

export const DRUID_URL = `http://${HOST}:${PORTS.broker}`;
export const DRUID_OVERLORD_URL = `http://${HOST}:${PORTS.coordinator}`;

/** Where the cluster keeps its data, settings, logs and process ids. */
export function stateFolder() {
  return resolve(process.env.CONTRAIL_CLUSTER_DIR ?? join(import.meta.dirname, '..', '.cluster'));
}

/** The SASL_SSL listener, for PLAIN and both SCRAMs. It is there to test clients, so its password is no secret. */
export function secureKafka() {
  return {
    brokers: `${HOST}:${PORTS.kafkaSecure}`,
    username: 'contrail',
    password: 'loopback-only',
    caFile: join(stateFolder(), 'kafka', 'certificate.pem'),
  };
}
