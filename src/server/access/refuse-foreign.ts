import type { IncomingHttpHeaders } from 'node:http';
import type { ServerSettings } from '../settings.js';
import { isLoopback } from './is-loopback.js';

const PROXY_HEADERS = ['forwarded', 'x-forwarded-for', 'x-forwarded-host', 'x-forwarded-proto', 'x-real-ip', 'via'];

/** Whether a request to a loopback address may come from another machine: it has a proxy's header or a public Host. */
export function isProxied(headers: IncomingHttpHeaders): boolean {
  if (PROXY_HEADERS.some((name) => headers[name] !== undefined)) return true;
  return headers.host !== undefined && !isLoopback(withoutPort(headers.host));
}

/** Why a request's Host or Origin is not served, or null if they are. */
export function refuseForeign({ host = '', origin }: IncomingHttpHeaders, settings: ServerSettings): string | null {
  if (!isServedHost(withoutPort(host).toLowerCase(), settings)) {
    return 'This server does not answer to that Host. Its operator can add the name to --allowed-hosts.';
  }
  if (origin !== undefined && !isServedOrigin(origin, host, settings)) {
    return "Pages of that Origin may not use this server. Its operator can add the page's origin to --allowed-origins.";
  }
  return null;
}

/** Against DNS rebinding: a page whose name has been pointed at 127.0.0.1 is its own origin, but sends that name. */
function isServedHost(name: string, { host, allowedHosts }: ServerSettings): boolean {
  return isLoopback(name) || (allowedHosts ? allowedHosts.includes(name) : !isLoopback(host));
}

/** CORS only hides answers, and does not apply to WebSockets, so a foreign page's request is refused outright. */
function isServedOrigin(origin: string, host: string, { allowedOrigins = [] }: ServerSettings): boolean {
  if (allowedOrigins.includes(origin) || allowedOrigins.includes('*')) return true;
  const pageHost = /^https?:\/\/(.+)$/.exec(origin)?.[1];
  return pageHost !== undefined && (pageHost === host || isLoopback(withoutPort(pageHost)));
}

function withoutPort(host: string): string {
  return /:\d+$/.test(host) ? host.slice(0, host.lastIndexOf(':')) : host;
}
