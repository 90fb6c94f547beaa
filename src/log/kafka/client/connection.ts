import { connect as connectPlainly, isIP, type Socket } from 'node:net';
import { connect as connectSecurely, type ConnectionOptions } from 'node:tls';
import KafkajsBroker from 'kafkajs/src/broker/index.js';
import ConnectionPool from 'kafkajs/src/network/connectionPool.js';
import { ByteReader } from '../wire/byte-reader.js';
import { ByteWriter } from '../wire/byte-writer.js';
import type { Address } from '../wire/metadata-request.js';
import type { Request } from '../wire/request.js';
import type { Broker } from './broker.js';
import { KafkaError } from './kafka-error.js';

export interface Security {
  tls: ConnectionOptions | null;
  sasl: { mechanism: string; username: string; password: string } | null;
}

const CLIENT_ID = 'contrail';
/** Keeps a router from forgetting an idle connection. */
const KEEP_ALIVE_MS = 60_000;
const CONNECT_TIMEOUT_MS = 10_000;
/** Above the longest that a broker holds a request of ours, which is a group's rebalance. */
const ANSWER_TIMEOUT_MS = 30_000;

/** kafkajs logs whole responses, those of a login among them. Each of its failures is thrown as well. */
const SILENCE = { namespace: (): unknown => SILENCE, debug() {}, info() {}, warn() {}, error() {} };

/**
 * One socket to one broker, and the only place that drives kafkajs: it negotiates versions, logs in, matches answers
 * to requests and obeys quotas. A broker answers a socket's requests in order. A connection that has failed is never used again.
 */
export class Connection {
  isClosed = false;
  private socket: Socket | undefined;
  private readonly pool: ConnectionPool;
  private readonly broker: KafkajsBroker;
  private readonly connected: Promise<void>;

  constructor(address: Address, { tls, sasl }: Security) {
    this.pool = new ConnectionPool({
      ...address,
      clientId: CLIENT_ID,
      sasl: sasl && { ...sasl },
      logger: SILENCE,
      connectionTimeout: CONNECT_TIMEOUT_MS,
      // Its own timeouts poll, and leave the silent socket in use.
      enforceRequestTimeout: false,
      socketFactory: ({ onConnect }: { onConnect: () => void }) => this.openSocket(address, tls, onConnect),
    });
    const [first] = this.pool.pool;
    // It would open a second socket for fetches, and reopen a closed one once for each request that waits.
    this.pool.getConnectionByRequest = async () => first;
    // It would check its empty queue every millisecond for ever.
    const queue = first.requestQueue;
    const schedule = queue.scheduleCheckPendingRequests.bind(queue);
    queue.scheduleCheckPendingRequests = () => queue.pending.length > 0 && schedule();

    this.broker = new KafkajsBroker({ connectionPool: this.pool, logger: SILENCE });
    this.connected = this.broker.connect();
    this.connected.catch(() => this.close());
  }

  waitUntilConnected(): Promise<void> {
    return this.call(async () => {});
  }

  /** Makes a request that kafkajs knows. */
  async call<Answer>(ask: (broker: Broker) => Promise<Answer>): Promise<Answer> {
    const deadline = setTimeout(() => this.close(), ANSWER_TIMEOUT_MS);
    try {
      await this.connected;
      return await ask(this.broker as unknown as Broker);
    } catch (thrown) {
      const error = KafkaError.of(thrown);
      if (KafkaError.is(error, 'CONNECTION', 'SASL')) this.close();
      throw error;
    } finally {
      clearTimeout(deadline);
    }
  }

  /** Makes a request of our own. It joins kafkajs's queue directly, since kafkajs would copy it three times. */
  send<Answer>({ apiName, apiKey, apiVersion, body, read, throttleComesFirst }: Request<Answer>): Promise<Answer> {
    const [connection] = this.pool.pool;
    const exchange = this.call(async () => {
      await connection.authenticate(); // again, if the login is about to expire
      connection.failIfNotConnected();
      const supported = this.broker.versions[apiKey];
      if (!supported || apiVersion < supported.minVersion || apiVersion > supported.maxVersion) {
        const range = supported ? `versions ${supported.minVersion} to ${supported.maxVersion}` : 'no version';
        const message = `Contrail needs version ${apiVersion} of the ${apiName} API, and the broker supports ${range}. Use Apache Kafka 3.9 or later.`;
        throw new KafkaError('UNSUPPORTED_VERSION', false, message);
      }
      const correlationId = connection.nextCorrelationId();
      const header = new ByteWriter().int16(apiKey).int16(apiVersion).int32(correlationId);
      const sendRequest = (): void => this.writeFrame([header.string(CLIENT_ID).noTaggedFields().written, ...body]);
      return new Promise<{ payload: Buffer }>((resolve, reject) => {
        const entry = { apiName, apiKey, apiVersion, correlationId, resolve, reject };
        connection.requestQueue.push({ entry, expectResponse: true, sendRequest });
      });
    });
    return exchange.then(({ payload }) => {
      const reader = new ByteReader(payload);
      reader.skipTaggedFields();
      const { throttleMs, answer } = throttleComesFirst
        ? { throttleMs: reader.int32(), answer: read(reader) }
        : { answer: read(reader), throttleMs: reader.int32() };
      connection.requestQueue.maybeThrottle(throttleMs);
      return answer;
    });
  }

  /** Fails the requests in flight at once, where kafkajs would wait for them. */
  close(): void {
    this.isClosed = true;
    this.socket?.destroy(new Error('closed without an answer'));
  }

  private writeFrame(parts: readonly Uint8Array[]): void {
    const socket = this.socket!;
    const size = new ByteWriter().int32(parts.reduce((sum, part) => sum + part.length, 0));
    socket.cork();
    for (const part of [size.written, ...parts]) socket.write(part);
    socket.uncork();
  }

  private openSocket(address: Address, tls: Security['tls'], onConnect: () => void): Socket {
    if (this.isClosed) throw new Error('closed before it was open');
    const servername = isIP(address.host) ? undefined : address.host;
    this.socket = tls
      ? connectSecurely({ ...address, servername, ...tls }, onConnect)
      : connectPlainly(address, onConnect);
    return this.socket
      .setNoDelay()
      .setKeepAlive(true, KEEP_ALIVE_MS)
      .once('close', () => (this.isClosed = true));
  }
}
