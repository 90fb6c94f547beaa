const HOST_AND_PORT = /^(?:\[([\da-f:.]+)\]|([\w.-]+)):(\d{1,5})$/i;

/** `HOST:PORT` or `[IPV6]:PORT`, to connect to. Null if it is neither. */
export function parseHostAndPort(text: string): { host: string; port: number } | null {
  const [, ipv6, host, digits] = HOST_AND_PORT.exec(text) ?? [];
  const port = Number(digits);
  return port > 0 && port < 2 ** 16 ? { host: ipv6 ?? host, port } : null;
}
