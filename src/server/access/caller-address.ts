import type { IncomingMessage } from 'node:http';
import { isIPv6 } from 'node:net';

const IPV6_GROUPS = 8;
/** One home or one phone gets a whole /64, and can change its address within it at will. */
const NETWORK_GROUPS = 4;
/** Some load balancers append the client's port, which changes with each connection. */
const WITH_PORT = /^(?:([\d.]+)|\[(.+)\]):\d+$/;

/** Where a request comes from. Each proxy appends its peer to X-Forwarded-For; what stands before that is hearsay. */
export function callerAddress({ headers, socket }: IncomingMessage, trustedProxies = 0): string {
  const forwarded = trustedProxies > 0 ? headers['x-forwarded-for']?.toString().split(',').at(-trustedProxies) : null;
  const address = forwarded?.trim().replace(WITH_PORT, '$1$2') ?? socket.remoteAddress ?? '';
  return address.includes('.') || !isIPv6(address) ? address : networkOf(address);
}

function networkOf(address: string): string {
  const [head, tail = []] = address.split('::').map((part) => part.split(':').filter(Boolean));
  const groups = [...head, ...Array<string>(IPV6_GROUPS - head.length - tail.length).fill('0'), ...tail];
  return groups.slice(0, NETWORK_GROUPS).join(':');
}
