import { once } from 'node:events';
import { createServer } from 'node:net';
import { until } from '../support/until.js';

/** Stands where a decoder's port 30003 would. */
export async function receiverPort(port = 0) {
  const sockets = [];
  const server = createServer((socket) => sockets.push(socket.on('error', () => {})));
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    port: server.address().port,
    /** The socket of the nth connection, counted from 1, once it is made. */
    connection: (nth = 1) => until(() => sockets[nth - 1], `connection ${nth}`),
    close() {
      for (const socket of sockets) socket.destroy();
      return new Promise((resolve) => server.close(resolve));
    },
  };
}

/** For a program that must be told its port, or come back on the same one. */
export async function freePort() {
  const { port, close } = await receiverPort();
  await close();
  return port;
}
