// The parts of kafkajs 2.2.4 that its own types leave out. Only connection.ts and kafka-error.ts import them.

declare module 'kafkajs/src/broker/index.js' {
  export default class Broker {
    constructor(options: object);
    connect(): Promise<void>;
    /** By API key, once connected. */
    versions: Record<number, { minVersion: number; maxVersion: number } | undefined>;
  }
}

declare module 'kafkajs/src/network/connectionPool.js' {
  interface Connection {
    authenticate(): Promise<void>;
    failIfNotConnected(): void;
    nextCorrelationId(): number;
    requestQueue: {
      pending: unknown[];
      push(request: { entry: object; expectResponse: boolean; sendRequest(): void }): void;
      maybeThrottle(durationMs: number): void;
      scheduleCheckPendingRequests(): void;
    };
  }
  export default class ConnectionPool {
    constructor(options: object);
    pool: Connection[];
    getConnectionByRequest: () => Promise<Connection>;
  }
}

declare module 'kafkajs/src/protocol/error.js' {
  const protocolErrors: { errorCodes: { code: number; type: string; retriable: boolean }[] };
  export default protocolErrors;
}
