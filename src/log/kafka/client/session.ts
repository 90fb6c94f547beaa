import { type Address, type Metadata, metadataRequest } from '../wire/metadata-request.js';
import { Connection, type Security } from './connection.js';
import { KafkaError } from './kafka-error.js';

export interface Cluster extends Security {
  /** Those configured. Sessions add the ones that they learn of, so that any one can go. */
  brokers: Address[];
}

const COORDINATOR_TYPES = { group: 0, transaction: 1 };
const TOPIC_RESOURCE_TYPE = 2;

/** A connection to each broker that is needed. A request that a broker holds, such as a long poll, wants its own session. */
export class Session {
  private readonly connections = new Map<string, Connection>();
  private nextBroker = 0;
  private isClosed = false;

  constructor(private readonly cluster: Cluster) {}

  /** Runs `work` with a session of its own, which `signal` closes early. */
  static async during<Result>(
    cluster: Cluster,
    signal: AbortSignal,
    work: (session: Session) => Promise<Result>,
  ): Promise<Result> {
    signal.throwIfAborted();
    const session = new Session(cluster);
    const close = (): void => session.close();
    signal.addEventListener('abort', close);
    try {
      return await work(session);
    } finally {
      signal.removeEventListener('abort', close);
      close();
    }
  }

  to(address: Address | undefined): Connection {
    if (this.isClosed) throw new KafkaError('CLOSED', false, 'This process is stopping.');
    if (!address) throw new KafkaError('LEADER_NOT_AVAILABLE', true);
    const key = keyOf(address);
    let connection = this.connections.get(key);
    if (!connection || connection.isClosed) {
      connection = new Connection(address, this.cluster);
      this.connections.set(key, connection);
    }
    return connection;
  }

  async metadata(topic: string): Promise<Metadata> {
    const metadata = await this.any((to) => to.send(metadataRequest(topic)));
    const known = this.cluster.brokers.map(keyOf);
    this.cluster.brokers.push(...metadata.brokers.filter((broker) => !known.includes(keyOf(broker))));
    return metadata;
  }

  /** Asks the brokers in turn, and stays with the one that answers. */
  private async any<Answer>(ask: (connection: Connection) => Promise<Answer>): Promise<Answer> {
    const { brokers } = this.cluster;
    const first = this.nextBroker;
    for (let attempt = 0; ; attempt++) {
      this.nextBroker = (first + attempt) % brokers.length;
      try {
        return await ask(this.to(brokers[this.nextBroker]));
      } catch (error) {
        if (!KafkaError.is(error, 'CONNECTION') || attempt >= brokers.length - 1) throw error;
      }
    }
  }

  /** The broker in charge of a group or of a transactional id. */
  async coordinator(type: keyof typeof COORDINATOR_TYPES, id: string): Promise<Address> {
    const request = { groupId: id, coordinatorType: COORDINATOR_TYPES[type] };
    const { coordinator } = await this.any((to) => to.call((broker) => broker.findGroupCoordinator(request)));
    return { host: coordinator.host, port: coordinator.port };
  }

  /** The effective value of each config, by name. */
  async describeTopicConfigs(name: string): Promise<Record<string, string>> {
    const request = { resources: [{ type: TOPIC_RESOURCE_TYPE, name }] };
    const { resources } = await this.any((to) => to.call((broker) => broker.describeConfigs(request)));
    return Object.fromEntries(resources[0].configEntries.map((entry) => [entry.configName, entry.configValue]));
  }

  /** For an idempotent producer. Any broker allocates one. */
  async createProducerId(): Promise<{ producerId: number; producerEpoch: number }> {
    const request = { transactionalId: null, transactionTimeout: 0 };
    const { producerId, producerEpoch } = await this.any((to) => to.call((broker) => broker.initProducerId(request)));
    return { producerId: Number(producerId), producerEpoch };
  }

  close(): void {
    this.isClosed = true;
    for (const connection of this.connections.values()) connection.close();
  }
}

function keyOf({ host, port }: Address): string {
  return `${host}:${port}`;
}
