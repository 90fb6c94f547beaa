import type { Duplex } from 'node:stream';
import type { WebSocket } from 'ws';
import { BYTES_PER_CHARACTER } from '../http/encode-body.js';
import { LIMITS } from '../limits.js';

/** With more than this unsent, no operation on the socket takes its next step. */
const CONGESTED_BYTES = 64 * 1024;
/** Answers that were already waiting for the store are sent whatever the room, but not past this. */
const UNSENT_LIMIT_BYTES = LIMITS.answerCharacters;
/** Pings and refusals are answered at once, so a client that writes and never reads could pile up answers. */
const UNREAD_REQUEST_LIMIT_BYTES = 1024 * 1024;
const LEAST_REQUEST_BYTES = 256;
/** RFC 6455, section 5.5. */
const CLOSE_REASON_BYTES = 123;
const AS_TEXT = { binary: false };

const newRoom = (): Buffer => Buffer.allocUnsafeSlow(BYTES_PER_CHARACTER * CONGESTED_BYTES);
/** For the bytes of one message after another. Given strings, ws measures each and Node allocates for it: a fifth more time. */
let room = newRoom();

/** One client's WebSocket, with the flow control that keeps what is unsent bounded. */
export class Wire {
  /** A live event whose execution has paused. Its frame may fill the socket, so the others wait for it. */
  pendingEvent: Promise<void> | null = null;
  readonly #waiting = new Set<() => void>();
  #unreadRequestBytes = 0;
  #answeredPing = true;

  constructor(
    private readonly socket: WebSocket,
    private readonly stream: Duplex,
  ) {
    stream.on('drain', () => {
      this.#unreadRequestBytes = 0;
      for (const resume of this.#waiting) resume();
    });
    socket.on('message', (data: Buffer) => this.#heard(data));
    socket.on('ping', (data) => this.#heard(data));
    socket.on('pong', () => (this.#answeredPing = true));
  }

  get isOpen(): boolean {
    return this.socket.readyState === this.socket.OPEN;
  }

  get isCongested(): boolean {
    return this.socket.bufferedAmount > CONGESTED_BYTES;
  }

  send(text: string): void {
    if (this.socket.bufferedAmount > UNSENT_LIMIT_BYTES) this.terminate();
    if (!this.isOpen) return;
    if (this.socket.bufferedAmount > 0 || text.length > CONGESTED_BYTES) return this.socket.send(text);
    this.socket.send(room.subarray(0, room.write(text)), AS_TEXT);
    // The kernel has mostly taken it all by now. If not, this socket keeps the room.
    if (this.socket.bufferedAmount > 0) room = newRoom();
  }

  /** One message in fragments, so that no part is copied. `onEnd` is called once it has been written or dropped. */
  sendInParts(parts: readonly [opening: string, ...rest: (string | Buffer)[]], onEnd?: () => void): void {
    if (this.socket.bufferedAmount > UNSENT_LIMIT_BYTES) this.terminate();
    if (!this.isOpen) return onEnd?.();
    this.stream.cork();
    for (let index = 0; index < parts.length - 1; index++) this.socket.send(parts[index], { fin: false });
    this.socket.send(parts[parts.length - 1], { fin: true }, onEnd);
    this.stream.uncork();
  }

  /** Resolves once all that was sent has left, or `signal` aborts. */
  drained(signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const resume = (): void => {
        this.#waiting.delete(resume);
        signal.removeEventListener('abort', resume);
        resolve();
      };
      this.#waiting.add(resume);
      signal.addEventListener('abort', resume);
    });
  }

  /** Pings, or drops a client that did not answer the last ping: a dead link gives no other sign. */
  checkAlive(): void {
    if (!this.#answeredPing) return this.socket.terminate();
    this.#answeredPing = false;
    this.socket.ping();
  }

  close(code: number, reason: string): void {
    const bytes = Buffer.alloc(CLOSE_REASON_BYTES);
    this.socket.close(code, bytes.subarray(0, bytes.write(reason)));
  }

  terminate(): void {
    this.socket.terminate();
  }

  #heard(data: Buffer): void {
    if (!this.isCongested) return;
    this.#unreadRequestBytes += Math.max(data.length, LEAST_REQUEST_BYTES);
    if (this.#unreadRequestBytes > UNREAD_REQUEST_LIMIT_BYTES) this.socket.terminate();
  }
}
