import { setTimeout } from 'node:timers/promises';
import { startCommand } from '../../test/support/contrail.js';

const POLL_MS = 5;

/** Milliseconds from starting `contrail serve` on a data folder until /readyz says yes. */
export async function msToReady(data) {
  const startMs = performance.now();
  const server = startCommand(['serve', '--port=0', '--data', data]);
  for (; server.child.exitCode === null; await setTimeout(POLL_MS)) {
    const url = /(http:\/\/\S+)\/graphql/.exec(server.stdout)?.[1];
    if (!url || !(await fetch(`${url}/readyz`)).ok) continue;
    const readyMs = performance.now() - startMs;
    await server.stop();
    return readyMs;
  }
  throw new Error(`serve did not start:\n${server.stderr}`);
}
