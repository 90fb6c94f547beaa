import { Agent, request } from 'undici';
import { ContrailError } from '../../model/contrail-error.js';
import { assertResultSize, decodeText } from '../encoded-rows.js';

export interface DruidCredentials {
  username?: string;
  password?: string;
  /** The authorities to trust, as PEM, in place of the system's. */
  ca?: string;
}

export interface DruidReply {
  status: number;
  headers: Record<string, string | string[] | undefined>;
  /** The complete body, since a reply that breaks off is an error. No block is empty. */
  blocks: ArrayBuffer[];
}

type Method = 'GET' | 'POST' | 'DELETE';

/** A large body is copied a block at a time as it arrives, so that no single copy holds up the event loop. */
const BLOCK_BYTES = 2 ** 20;
const CONNECT_TIMEOUT_MS = 5000;

/** Calls to any Druid service. Its errors name no address, since they reach every caller; their causes do. */
export class DruidHttp {
  private readonly dispatcher: Agent;
  private readonly headers: Record<string, string> = { 'content-type': 'application/json' };

  constructor({ username, password = '', ca }: DruidCredentials) {
    this.dispatcher = new Agent({
      connect: { ca, timeout: CONNECT_TIMEOUT_MS },
      // On HTTP/2 a deadline ends only its own stream, so a dead connection would fail every call for minutes.
      allowH2: false,
      // Each call brings its own deadline.
      headersTimeout: 0,
      bodyTimeout: 0,
    });
    if (username) this.headers.authorization = `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`;
  }

  async call(
    method: Method,
    url: string,
    signal: AbortSignal,
    body?: unknown,
  ): Promise<{ status: number; text: string }> {
    const reply = await this.request(method, url, signal, body);
    return { status: reply.status, text: decodeText(reply.blocks) };
  }

  async request(method: Method, url: string, signal: AbortSignal, body?: unknown): Promise<DruidReply> {
    const options = { method, signal, body: JSON.stringify(body), headers: this.headers, dispatcher: this.dispatcher };
    try {
      let reply = await request(url, options);
      // An Overlord or a Coordinator that is not the leader points to the one that is.
      if (reply.statusCode === 307) {
        await reply.body.dump();
        reply = await request(new URL(String(reply.headers.location), url), options);
      }
      const blocks = await readBlocks(reply.body);
      return { status: reply.statusCode, headers: { ...reply.headers, ...reply.trailers }, blocks };
    } catch (cause) {
      if (cause instanceof ContrailError) throw cause;
      const { code } = cause as { code?: unknown };
      const reason = typeof code === 'string' ? ` (${code})` : '';
      throw new ContrailError('UNAVAILABLE', `Druid cannot be reached${reason}. Try again shortly.`, { cause });
    }
  }

  close(): Promise<void> {
    return this.dispatcher.destroy();
  }
}

async function readBlocks(body: AsyncIterable<Buffer>): Promise<ArrayBuffer[]> {
  const blocks: ArrayBuffer[] = [];
  const pending: Buffer[] = [];
  let byteCount = 0;
  const flush = (): void => void blocks.push(new Uint8Array(Buffer.concat(pending.splice(0))).buffer);
  for await (const chunk of body) {
    assertResultSize((byteCount += chunk.length));
    pending.push(chunk);
    if (byteCount >= (blocks.length + 1) * BLOCK_BYTES) flush();
  }
  if (pending.length > 0) flush();
  return blocks;
}
