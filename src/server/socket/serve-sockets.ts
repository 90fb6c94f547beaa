import { type ExecutionArgs, GraphQLError } from 'graphql';
import { CloseCode, handleProtocols, makeServer } from 'graphql-ws';
import { once } from 'node:events';
import type { IncomingMessage, Server } from 'node:http';
import type { Duplex } from 'node:stream';
import type { Logger } from 'pino';
import { type WebSocket, WebSocketServer } from 'ws';
import type { RevocationWatcher } from '../access/revocation-watcher.js';
import { CallerQuota } from '../admission/caller-quota.js';
import type { Gate } from '../admission/gate.js';
import { overLimit } from '../admission/over-limit.js';
import { LIMITS } from '../limits.js';
import { CLOSE_CODES } from './close-codes.js';
import { type Run, Session } from './session.js';
import { Wire } from './wire.js';

/** Under the minute after which common proxies drop a quiet connection. */
const PING_INTERVAL_MS = 30_000;
/** graphql-ws's own 3 s is short for a client that first renews its token. */
const HANDSHAKE_LIMIT_MS = 10_000;
/** How long a shutdown waits for clients to answer its close frame. */
const GOODBYE_LIMIT_MS = 2000;

export interface Sockets {
  counts(): { sockets: number; subscriptions: number };
  /** Closes every socket with a code that makes its client reconnect. */
  close(): Promise<void>;
}

/** Serves the graphql-ws protocol at /graphql. Every operation passes the same gate as over HTTP. */
export function serveSockets(httpServer: Server, gate: Gate, revocations: RevocationWatcher, logger: Logger): Sockets {
  const sessions = new Set<Session>();
  const quota = new CallerQuota(
    () => LIMITS.socketsPerCaller,
    () => overLimit('The caller holds too many sockets', LIMITS.socketsPerCaller, 'Close one first.'),
  );
  const sockets = new WebSocketServer({ noServer: true, maxPayload: LIMITS.requestBytes, handleProtocols });
  const takeRun = (args: ExecutionArgs): Run => args.rootValue as Run;
  const protocol = makeServer<Record<string, unknown>, { session: Session; request: IncomingMessage }>({
    connectionInitWaitTimeout: HANDSHAKE_LIMIT_MS,
    onConnect: ({ extra, connectionParams }) =>
      extra.session.connect(connectionParams?.authorization ?? connectionParams?.Authorization, extra.request),
    onSubscribe: ({ extra }, id, payload) => extra.session.subscribe(id, payload),
    execute: takeRun,
    subscribe: takeRun,
    onError: (_, _id, _payload, errors) => errors.map((error) => gate.formatError(unwrap(error))),
  });

  function open(socket: WebSocket, stream: Duplex, request: IncomingMessage): void {
    const session = new Session(new Wire(socket, stream), gate, quota, revocations);
    const fail = (error: unknown): void => {
      logger.error({ err: error }, 'A socket failed');
      session.close(CloseCode.InternalServerError, 'Internal server error');
    };
    const closed = protocol.opened(
      {
        protocol: socket.protocol,
        send: (text) => session.wire.send(text),
        close: (code, reason) => session.close(code!, reason!),
        onMessage: (handle) => socket.on('message', (data: Buffer) => handle(data.toString()).catch(fail)),
      },
      { session, request },
    );
    sessions.add(session);
    // The client's fault, such as a frame over the limit: ws has already closed with the fitting code.
    socket.on('error', () => session.end());
    socket.once('close', () => {
      sessions.delete(session);
      session.end();
      closed().catch(fail);
    });
  }

  httpServer.on('upgrade', (request: IncomingMessage, stream: Duplex, head: Buffer) => {
    const refusal = gate.refuseForeign(request);
    if (refusal) return refuse(stream, '403 Forbidden', refusal);
    if (request.url?.split('?')[0] !== '/graphql') return refuse(stream, '404 Not Found', 'Connect to /graphql.');
    sockets.handleUpgrade(request, stream, head, (socket) => open(socket, stream, request));
  });
  revocations.on('change', () => sessions.forEach((session) => session.closeIfRevoked()));
  const pings = setInterval(() => sessions.forEach(({ wire }) => wire.checkAlive()), PING_INTERVAL_MS).unref();

  return {
    counts() {
      let subscriptions = 0;
      for (const session of sessions) subscriptions += session.operationCount;
      return { sockets: sessions.size, subscriptions };
    },

    async close() {
      clearInterval(pings);
      const closed = once(sockets, 'close');
      sockets.close();
      for (const session of sessions) session.close(CLOSE_CODES.shuttingDown, 'The server is shutting down.');
      const deadline = setTimeout(() => sessions.forEach(({ wire }) => wire.terminate()), GOODBYE_LIMIT_MS);
      await closed;
      clearTimeout(deadline);
    },
  };
}

function refuse(stream: Duplex, status: string, reason: string): void {
  stream.on('error', () => stream.destroy());
  stream.end(
    `HTTP/1.1 ${status}\r\nConnection: close\r\nContent-Type: text/plain; charset=utf-8\r\n\r\n${reason}`,
    () => stream.destroy(),
  );
}

/** graphql-ws wraps what a stream throws in an error of its own, which has no path or location. */
function unwrap(error: GraphQLError): GraphQLError {
  return !error.locations && error.originalError instanceof GraphQLError ? error.originalError : error;
}
