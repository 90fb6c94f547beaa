import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { ContrailError } from '../../../src/model/contrail-error.js';
import { type Outlet, sbsText } from './outlet.js';

/** A client that falls this far behind is cut off, as a decoder would do. */
const MAX_UNREAD_BYTES = 16 * 1024 * 1024;

/** Like a decoder's port 30003, on loopback: each client gets the lines from when it connects. Port 0 is a free one. */
export async function portOutlet(port: number): Promise<Outlet & { port: number }> {
  const clients = new Set<Socket>();
  const server = createServer((client) => {
    clients.add(client);
    client.on('error', () => client.destroy()).on('close', () => clients.delete(client));
    client.resume();
  });
  // It alone must not keep the process alive when a later receiver's port turns out to be taken.
  server.unref().listen(port, '127.0.0.1');
  await once(server, 'listening').catch((cause: Error) => {
    throw new ContrailError('BAD_USER_INPUT', `Cannot use --listen: ${cause.message}.`, { cause });
  });
  return {
    port: (server.address() as AddressInfo).port,
    async write(lines) {
      const text = sbsText(lines);
      for (const client of clients) {
        if (client.writableLength > MAX_UNREAD_BYTES) client.destroy();
        else client.write(text);
      }
    },
    async close() {
      server.close();
      for (const client of clients) client.destroy();
    },
  };
}
