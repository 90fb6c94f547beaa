import type { FastifyInstance } from 'fastify';
import { type AddressInfo, isIPv6 } from 'node:net';
import { ContrailError } from '../../model/contrail-error.js';
import type { ServerSettings } from '../settings.js';

/** A bind to every interface is no address to connect to. */
const REACHED_AT: Record<string, string> = { '0.0.0.0': '127.0.0.1', '::': '::1' };
/** After a restart all sockets reconnect at once. The kernel may cap this lower. */
const BACKLOG = 4096;

/** Gives the URL at which this machine reaches the server. */
export async function listen(app: FastifyInstance, { host, port }: ServerSettings): Promise<string> {
  await app.ready();
  try {
    await app.listen({ host, port, backlog: BACKLOG });
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    const problems: Record<string, string> = {
      EADDRINUSE: `--port ${port} is in use. Stop what listens there, or choose another.`,
      EACCES: `--port ${port} needs privileges that this process lacks. Choose one above 1023.`,
    };
    const problem = problems[code ?? ''] ?? `--host ${host} is not an address of this machine (${code}).`;
    throw new ContrailError('BAD_USER_INPUT', problem, { cause });
  }
  const name = REACHED_AT[host] ?? host;
  return `http://${isIPv6(name) ? `[${name}]` : name}:${(app.server.address() as AddressInfo).port}`;
}
