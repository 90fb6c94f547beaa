import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { ContrailError } from '../../model/contrail-error.js';
import { FairQueue, type Owner } from '../../util/fair-queue.js';
import type { EncodedRows } from '../encoded-rows.js';
import type { Parameter, Statement } from '../sql.js';
import type { DruidHttp } from './druid-http.js';
import { readReply } from './read-reply.js';

/** Druid's defaults are approximate. */
const CONTEXT = {
  useApproximateCountDistinct: false,
  useApproximateTopN: false,
  useGroupingSetForExactDistinct: true,
  sqlStringifyArrays: false,
  sqlTimeZone: 'UTC',
};

/** Queries only read, so any may be repeated. These pauses outlast a hand-off or a full queue, and no outage. */
const RETRY_PAUSES_MS = [100, 500];
const CANCEL_TIMEOUT_MS = 5000;

export interface DruidSqlSettings {
  url: string;
  concurrency: number;
  queryTimeoutMs: number;
}

/** Druid's SQL endpoint. */
export class DruidSql {
  private readonly queue: FairQueue;

  constructor(
    private readonly http: DruidHttp,
    private readonly settings: DruidSqlSettings,
    private readonly onUnavailable: () => void,
  ) {
    this.queue = new FairQueue(settings.concurrency);
  }

  async rows(statement: Statement, signal: AbortSignal, owner: Owner = []): Promise<EncodedRows> {
    for (let attempt = 0; ; attempt++) {
      try {
        return await this.queue.run(owner, signal, () => this.post(statement, signal));
      } catch (error) {
        if (signal.aborted || !(error instanceof ContrailError) || error.code !== 'UNAVAILABLE') throw error;
        this.onUnavailable();
        if (attempt === RETRY_PAUSES_MS.length) throw error;
        await setTimeout(RETRY_PAUSES_MS[attempt], null, { signal });
      }
    }
  }

  private async post({ text, parameters }: Statement, signal: AbortSignal): Promise<EncodedRows> {
    const { url, queryTimeoutMs } = this.settings;
    const sqlQueryId = randomUUID();
    // A limit with no order is a bound that nearly all answers stay under, and keeping groups in a heap for it slows them.
    const applyLimitPushDown = text.includes('ORDER BY');
    const context = { ...CONTEXT, applyLimitPushDown, sqlQueryId, timeout: queryTimeoutMs };
    const body = { query: text, parameters: parameters.map(bind), resultFormat: 'object', context };
    try {
      return readReply(await this.http.request('POST', `${url}/druid/v2/sql`, signal, body), queryTimeoutMs);
    } finally {
      // Druid runs on after the socket closes. If this call fails too, the query's own timeout ends it.
      if (signal.aborted) {
        const cancelUrl = `${url}/druid/v2/sql/${sqlQueryId}`;
        this.http.call('DELETE', cancelUrl, AbortSignal.timeout(CANCEL_TIMEOUT_MS)).catch(() => {});
      }
    }
  }
}

function bind(value: Parameter): { type: string; value: unknown } {
  if (typeof value === 'string') return { type: 'VARCHAR', value };
  if (value instanceof Date) return { type: 'TIMESTAMP', value: value.getTime() };
  if (typeof value === 'object') return { type: 'ARRAY', value };
  return { type: Number.isSafeInteger(Number(value)) ? 'BIGINT' : 'DOUBLE', value: Number(value) };
}
