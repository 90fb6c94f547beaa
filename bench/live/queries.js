import { Pool } from 'undici';
import { addressOf, fraction, viewport } from './fleet.js';
import { SELECTIONS } from './selections.js';
import { countStates } from './subscribers.js';
import { withServer } from './with-server.js';

const CONNECTIONS = 16;
const VARIANTS = 1000;

/** Live `airspace` answers of about `size` aircraft per server CPU-second, each for another viewport. */
export async function airspaceQueries({ seed, seconds }, { size }) {
  const fleet = { aircraftCount: Math.max(1000, size * 1.5), seed };
  const query = `query Sky($box: Box!) {
    airspace(filter: { area: { box: $box } }) { totalCount states { ${SELECTIONS[0]} } } }`;
  const load = { fleet, query, seconds, size, variables: (index) => ({ box: viewport(fleet, size, index) }) };
  const [contrail, peer] = await compare('mercurius', load);
  return { unit: 'requests per CPU-second', contrail, peerName: 'Mercurius with jit', peer, target: 2 };
}

/** Live answers for one aircraft per server CPU-second. */
export async function aircraftQueries({ seed, seconds }) {
  const fleet = { aircraftCount: 1000, seed };
  const query = `query One($address: ID!) { aircraft(address: $address) { state { ${SELECTIONS[0]} } } }`;
  const variables = (index) => ({ address: addressOf(Math.floor(fraction(seed, index) * fleet.aircraftCount)) });
  const load = { fleet, query, seconds, size: 1, variables };
  const [contrail, peer] = await compare('apollo', load);
  return { unit: 'requests per CPU-second', contrail, peerName: 'stock Apollo', peer, target: 1.5 };
}

/** The two take turns of a second, so that a slow spell of the machine favours neither. The first half warms them up. */
function compare(peerName, { fleet, query, variables, seconds, size }) {
  const bodies = Array.from({ length: VARIANTS }, (_, index) => JSON.stringify({ query, variables: variables(index) }));
  return withServer('contrail', fleet, (contrail) =>
    withServer(peerName, fleet, async (peer) => {
      const totals = [contrail, peer].map((server) => ({ server, answered: 0, cpuSeconds: 0 }));
      for (let turn = -seconds; turn < seconds; turn++) {
        for (const total of totals) {
          const before = await total.server.usage();
          const answered = await askForASecond(total.server.url, bodies, size);
          if (turn < 0) continue;
          total.answered += answered;
          total.cpuSeconds += (await total.server.usage()).cpuSeconds - before.cpuSeconds;
        }
      }
      return totals.map(({ answered, cpuSeconds }) => answered / cpuSeconds);
    }),
  );
}

async function askForASecond(url, bodies, size) {
  const pool = new Pool(url, { connections: CONNECTIONS });
  const request = { path: '/graphql', method: 'POST', headers: { 'content-type': 'application/json' } };
  const endMs = performance.now() + 1000;
  let asked = 0;
  const keepAsking = async () => {
    while (performance.now() < endMs) {
      const isChecked = asked % 50 === 0;
      const { body } = await pool.request({ ...request, body: bodies[asked++ % VARIANTS] });
      const bytes = Buffer.from(await body.arrayBuffer());
      if (isChecked && countStates(bytes) < size / 2)
        throw new Error(`${url} answered ${bytes.toString('utf8', 0, 500)}`);
    }
  };
  await Promise.all(Array.from({ length: CONNECTIONS }, keepAsking));
  await pool.close();
  return asked;
}
