import { once } from 'node:events';
import WebSocket, { WebSocketServer } from 'ws';
import { Wire } from '../../src/server/socket/wire.js';
import { until } from '../support/until.js';

async function connect(server) {
  const client = new WebSocket(`ws://127.0.0.1:${server.address().port}`);
  const [[socket, request]] = await Promise.all([once(server, 'connection'), once(client, 'open')]);
  const received = [];
  client.on('message', (data, isBinary) => received.push(isBinary || data.toString()));
  return { client, received, sent: [], wire: new Wire(socket, request.socket) };
}

test('messages that wait for a slow reader are not written over by those to another', async () => {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  await once(server, 'listening');
  const ends = [await connect(server), await connect(server)];
  try {
    // Nothing is read within one turn of the event loop, so the kernel's buffers fill.
    for (let number = 0; !ends.every(({ wire }) => wire.isCongested); number++) {
      for (const [index, { wire, sent }] of ends.entries()) {
        sent.push(`${index}✈${number} `.repeat(5000 + 3000 * index));
        wire.send(sent.at(-1));
      }
    }
    await until(() => ends.every(({ sent, received }) => received.length === sent.length), 'every message');
    for (const { sent, received } of ends) expect(sent.findIndex((text, at) => text !== received[at])).toBe(-1);
  } finally {
    for (const { client } of ends) client.terminate();
    server.close();
  }
});
