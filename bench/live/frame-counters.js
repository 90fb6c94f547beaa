// Subscribers that only count their frames. Ten thousand `ws` clients cost as much as the server that they measure,
// and would take its core from it on a small machine. The framing is that of RFC 6455, section 5.2.
import { randomBytes } from 'node:crypto';
import { connect } from 'node:net';
import pLimit from 'p-limit';
import { subscribeMessage } from './subscribers.js';

const [TEXT, CLOSE, PING, PONG] = [0x1, 0x8, 0x9, 0xa];
const FINAL = 0x80;
const MASKED = 0x80;
const [TWO_BYTE_LENGTH, EIGHT_BYTE_LENGTH] = [126, 127];
/** A process that waits on its sockets is woken by every frame, at the sender's cost. A remote client is not. */
const NAP_MS = 10;
const NEVER_SET = new Int32Array(new SharedArrayBuffer(4));
const readBuffer = Buffer.alloc(1024 * 1024);

/** Opens a socket for each `{ box, selection }` and subscribes. `onFrame` gets no more of a frame than that it came. */
export async function countFrames(url, viewers, onFrame) {
  const inTurn = pLimit(200);
  const counters = await Promise.all(viewers.map(() => inTurn(open, new URL(url))));
  viewers.forEach((viewer, index) => {
    counters[index].onFrame = onFrame;
    counters[index].socket.write(frameOf(TEXT, subscribeMessage(viewer)));
  });
  const naps = setInterval(() => Atomics.wait(NEVER_SET, 0, 0, NAP_MS));
  return () => {
    clearInterval(naps);
    for (const { socket } of counters) socket.removeAllListeners('close').destroy();
  };
}

function open({ hostname, port, host }) {
  return new Promise((resolve) => {
    const counter = { socket: null, onFrame: () => resolve(counter), skipBytes: 0, rest: null };
    let isUpgraded = false;
    const callback = (length) => {
      if (isUpgraded) return read(counter, length);
      isUpgraded = true;
      counter.socket.write(frameOf(TEXT, JSON.stringify({ type: 'connection_init' })));
    };
    counter.socket = connect({ host: hostname, port, onread: { buffer: readBuffer, callback } });
    counter.socket.on('close', () => {
      throw new Error('The server closed a socket.');
    });
    const headers = {
      Host: host,
      Connection: 'Upgrade',
      Upgrade: 'websocket',
      'Sec-WebSocket-Version': 13,
      'Sec-WebSocket-Key': randomBytes(16).toString('base64'),
      'Sec-WebSocket-Protocol': 'graphql-transport-ws',
    };
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
    counter.socket.write(`GET /graphql HTTP/1.1\r\n${lines.join('')}\r\n`);
  });
}

function read(counter, length) {
  const fresh = readBuffer.subarray(0, length);
  const bytes = counter.rest ? Buffer.concat([counter.rest, fresh]) : fresh;
  let at = counter.skipBytes;
  while (at + 2 <= bytes.length) {
    const [opcode, size] = [bytes[at] & 0xf, bytes[at + 1]];
    const lengthBytes = size === TWO_BYTE_LENGTH ? 2 : size === EIGHT_BYTE_LENGTH ? 8 : 0;
    const start = at + 2 + lengthBytes;
    if (start > bytes.length) break;
    if (opcode === CLOSE) throw new Error('The server closed a socket.');
    if (opcode === PING) counter.socket.write(frameOf(PONG, ''));
    else if (bytes[at] & FINAL) counter.onFrame();
    const readBytes = Math.min(lengthBytes, 4);
    at = start + (lengthBytes > 0 ? bytes.readUIntBE(start - readBytes, readBytes) : size);
  }
  counter.skipBytes = Math.max(0, at - bytes.length);
  counter.rest = at < bytes.length ? Buffer.from(bytes.subarray(at)) : null;
}

/** With a mask of zeros, which changes nothing. */
function frameOf(opcode, text) {
  const { length } = text;
  const size = length < TWO_BYTE_LENGTH ? [MASKED | length] : [MASKED | TWO_BYTE_LENGTH, length >> 8, length & 0xff];
  return Buffer.concat([Buffer.from([FINAL | opcode, ...size, 0, 0, 0, 0]), Buffer.from(text, 'ascii')]);
}
