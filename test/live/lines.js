import { rawEntry, receiverHeaders } from '../../ingest/raw-entry.js';
import { OPERATOR_TOKEN } from '../support/contrail.js';

/** An SBS line, stamped in UTC. `at` is `[latitude, longitude]`. */
export function line(address, timeMs, { at, callsign, altitudeFt, squawk, onGround } = {}) {
  const stamp = new Date(timeMs).toISOString().replaceAll('-', '/').replace('T', ',').slice(0, -1);
  const [latitude, longitude] = at?.map((degrees) => degrees.toFixed(5)) ?? [];
  const ground = onGround === undefined ? '' : -Number(onGround);
  const emergency = squawk && -Number(squawk === '7700');
  const values = [callsign, altitudeFt, '', '', latitude, longitude, '', squawk, '', emergency, '', ground];
  return `MSG,${onGround ? 2 : 3},1,1,${address},1,${stamp},${stamp},${values.join()}`;
}

export const addressOf = (index) => (0x110000 + index).toString(16).toUpperCase();

/** Raw entries as a receiver's script sends them. */
export function entriesOf(lines, { receiver = 'live-roof', location, readAtMs = Date.now(), headers = [] } = {}) {
  const all = [...receiverHeaders({ id: receiver, location }), ...headers];
  return lines.map((text) => rawEntry(text, all, readAtMs));
}

/** Sends live lines to a running server, and resolves once they are durable. */
export async function post(api, lines, receiver = 'live-roof') {
  const response = await fetch(`${api.url}/ingest`, {
    method: 'POST',
    headers: { 'content-type': 'text/plain', authorization: `Bearer ${OPERATOR_TOKEN}`, ClientID: receiver },
    body: `${lines.join('\n')}\n`,
  });
  if (!response.ok) throw new Error(await response.text());
}
