import { once } from 'node:events';
import pLimit from 'p-limit';
import WebSocket from 'ws';

/** Parsing every frame would make the clients the bottleneck, so states are counted by a key that each has once. */
const MARK = Buffer.from('"latitude"');
/** Errors come before the data, or in their place. */
const OPENING_BYTES = 64;
const ERRORS = Buffer.from('"error');

export function countStates(frame) {
  let count = 0;
  for (let at = frame.indexOf(MARK); at >= 0; at = frame.indexOf(MARK, at + MARK.length)) count++;
  return count;
}

export function subscribeMessage({ box, selection }) {
  const query = `subscription Sky($box: Box!) {
    airspace(filter: { area: { box: $box } }) { reset updated { ${selection} } removed { address reason } } }`;
  return JSON.stringify({ id: '1', type: 'subscribe', payload: { query, variables: { box } } });
}

/** Opens a socket for each `{ box, selection }` and subscribes. `onFrame(frame, index)` gets the `next` frames. */
export async function subscribe(url, viewers, onFrame) {
  // All connect before any subscribes: a server that is busy sending would take minutes over the handshakes.
  const inTurn = pLimit(200);
  const sockets = await Promise.all(viewers.map(() => inTurn(connect, url)));
  let isClosing = false;
  viewers.forEach((viewer, index) => {
    const socket = sockets[index];
    socket.send(subscribeMessage(viewer));
    socket.on('message', (frame) => {
      if (frame.subarray(0, OPENING_BYTES).includes(ERRORS))
        throw new Error(`A subscription failed: ${frame.toString('utf8', 0, 500)}`);
      onFrame(frame, index);
    });
    socket.on('close', (code) => {
      if (!isClosing) throw new Error(`A socket was closed with ${code}.`);
    });
  });
  return () => {
    isClosing = true;
    for (const socket of sockets) socket.terminate();
  };
}

async function connect(url) {
  const options = { skipUTF8Validation: true };
  const socket = new WebSocket(`${url.replace('http', 'ws')}/graphql`, 'graphql-transport-ws', options);
  await once(socket, 'open');
  socket.send(JSON.stringify({ type: 'connection_init' }));
  await once(socket, 'message');
  return socket;
}
