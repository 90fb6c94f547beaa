import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { SECOND_MS } from '../model/period.js';
import { preparePrivateDirectory } from './access/data-directory.js';

/** How commands on this machine reach the server that runs on a data folder. */
export interface LocalServer {
  url: string;
  operatorToken: string;
  /** Also in the server's /healthz. A killed server leaves its file behind, and another program may take its port. */
  instance: string;
}

const FILE = 'server.json';
/** A server that is busy with an import is slow to answer, but there. */
const PROBE_TIMEOUT_MS = 20 * SECOND_MS;

/** The server that is running on this data folder now, if any. */
export async function findLocalServer(data: string): Promise<LocalServer | null> {
  try {
    const server = await read(data);
    const response = await fetch(`${server.url}/healthz`, { signal: AbortSignal.timeout(PROBE_TIMEOUT_MS) });
    const { instance } = (await response.json()) as Partial<LocalServer>;
    return instance === server.instance ? server : null;
  } catch {
    return null;
  }
}

export async function recordLocalServer(data: string, server: LocalServer): Promise<void> {
  preparePrivateDirectory(data);
  await writeFile(join(data, FILE), JSON.stringify(server), { mode: 0o600 });
}

/** API processes on Kafka may share a folder, so each removes only its own record. */
export async function forgetLocalServer(data: string, instance: string): Promise<void> {
  const recorded = await read(data).catch(() => null);
  if (recorded?.instance === instance) await rm(join(data, FILE), { force: true });
}

/** A link to the map. The token is in the fragment, which a browser sends to no server and no proxy. */
export function buildOperatorLink({ url, operatorToken }: Omit<LocalServer, 'instance'>): string {
  return `${url}/#token=${operatorToken}`;
}

async function read(data: string): Promise<LocalServer> {
  return JSON.parse(await readFile(join(data, FILE), 'utf8'));
}
