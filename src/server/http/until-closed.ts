import { setMaxListeners } from 'node:events';
import type { Socket } from 'node:net';

const signals = new WeakMap<Socket, AbortSignal>();

/** The only way to give up on an HTTP/1.1 request is to close its connection. */
export function untilClosed(socket: Socket): AbortSignal {
  return signals.getOrInsertComputed(socket, () => {
    const controller = new AbortController();
    setMaxListeners(0, controller.signal);
    if (socket.destroyed) controller.abort();
    else socket.once('close', () => controller.abort());
    return controller.signal;
  });
}
