/** Takes an address or a name, with or without the brackets that URLs put around IPv6. */
export function isLoopback(host: string): boolean {
  return /^(127(\.\d{1,3}){3}|::1|\[::1\]|([a-z\d-]+\.)*localhost)$/i.test(host);
}
