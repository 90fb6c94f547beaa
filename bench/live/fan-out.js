import { viewport } from './fleet.js';
import { SELECTIONS } from './selections.js';
import { countStates, subscribe } from './subscribers.js';
import { perCpuSecond, withServer } from './with-server.js';

const VIEWPORT_SIZE = 100;
/** Enough for delivery, and not reading the feed, to be most of every server's work. */
const SOCKETS = 4000;

/** Aircraft updates delivered per server CPU-second, out of a sky of 1,000 aircraft that each move every second. */
export async function fanOut({ scale, seed, seconds }, { isVaried, target }) {
  const fleet = { aircraftCount: 1000, seed };
  const viewers = Array.from({ length: Math.ceil(SOCKETS * scale) }, (_, index) => ({
    box: viewport(fleet, VIEWPORT_SIZE, isVaried ? index : 0),
    selection: SELECTIONS[isVaried ? index % SELECTIONS.length : 0],
  }));
  const measure = (name) =>
    withServer(name, fleet, async (server) => {
      let count = 0;
      const close = await subscribe(server.url, viewers, (frame) => (count += countStates(frame)));
      return perCpuSecond(server, () => count, seconds).finally(close);
    });
  const [contrail, peer] = [await measure('contrail'), await measure('mercurius')];
  return { unit: 'updates per CPU-second', contrail, peerName: 'Mercurius', peer, target };
}
