import { readdir } from 'node:fs/promises';
import { setTimeout } from 'node:timers/promises';
import { ContrailError, ERROR_CODES } from '../../model/contrail-error.js';
import { SECOND_MS } from '../../model/period.js';
import { findLocalServer } from '../../server/local-server.js';
import { type BackendSettings, backendSettings } from '../backend.js';
import { badSetting, httpUrl, setting } from '../setting.js';
import type { Ask, Response } from './ask.js';

export interface ApiSettings extends BackendSettings {
  server?: string;
}

export const apiSettings = [
  setting('--server <url>', 'ask this server, with the token in CONTRAIL_TOKEN', httpUrl),
  ...backendSettings,
];

/** Gives `work` the API: that of `--server`, of the server that holds the data folder, or else one in this process. */
export async function withApi<Result>(settings: ApiSettings, work: (ask: Ask) => Promise<Result>): Promise<Result> {
  if (settings.server) return work(askServer(settings.server, process.env.CONTRAIL_TOKEN));
  const running = settings.kafka ? null : await findLocalServer(settings.data);
  if (running) return work(askServer(running.url, running.operatorToken));
  if (!settings.kafka && !settings.druid) await requireStore(settings.data);

  const { openInProcess } = await import('./open-in-process.js');
  const { run, close } = await openInProcess(settings);
  return work(async (query, variables) => dataOf(await run(query, variables))).finally(close);
}

/** Opening a folder would create a store there, whose empty ledger balances. */
async function requireStore(data: string): Promise<void> {
  const names = await readdir(data).catch(() => []);
  if (names.some((name) => name.endsWith('.duckdb'))) return;
  throw badSetting(`--data ${data} holds no store. Give its folder, --server or --kafka.`);
}

function askServer(url: string, token: string | undefined): Ask {
  const headers = { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) };
  const noAnswer = (cause: unknown): never => {
    throw new ContrailError('UNAVAILABLE', `No Contrail server answers at ${url}.`, { cause });
  };
  return async <Data>(query: string, variables?: Record<string, unknown>) => {
    const request = { method: 'POST', headers, body: JSON.stringify({ query, variables }) };
    for (;;) {
      const reply = await fetch(`${url}/graphql`, request).catch(noAnswer);
      const response = await reply.json().catch(noAnswer);
      if (reply.status !== 429) return dataOf(response as Response<Data>);
      // A long export uses up an auditor's share of requests.
      await setTimeout((Number(reply.headers.get('retry-after')) || 1) * SECOND_MS);
    }
  };
}

function dataOf<Data>({ data, errors: [error] = [] }: Response<Data>): Data {
  if (data && !error) return data;
  const code = ERROR_CODES.find((known) => known === error?.extensions?.code) ?? 'UNAVAILABLE';
  throw new ContrailError(code, error?.message ?? 'The answer holds no data.');
}
