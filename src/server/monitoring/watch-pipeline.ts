import { setTimeout } from 'node:timers/promises';
import { transformStatus } from '../../../ingest/transform-control.js';
import type { Services } from '../../../resolvers/context.js';
import { SECOND_MS } from '../../model/period.js';
import { MESSAGES } from '../../store/tables/tables.js';
import type { Metrics } from './metrics.js';

/** Scrapes matter most during an outage, so they must not wait it out. */
const PATIENCE_MS = 2 * SECOND_MS;

/** The rates, and the lag at each stage: raw log to transform, enriched log to store, and enriched log to this process's sky. */
export function watchPipeline(metrics: Metrics, { log, store, sky, clock }: Services): void {
  metrics.totals('messages', 'Messages of the enriched log that this process has read.', 'status', () =>
    Object.entries(sky.counts().messages),
  );
  metrics.gauge(
    'transform_lag_records',
    'Raw records that the transform has yet to commit.',
    impatiently(async () => (await transformStatus(log)).lagRecords),
  );
  metrics.gauge(
    'store_lag_seconds',
    'Queries see every message that was transformed longer ago than this.',
    impatiently(async () => Math.max(0, clock() - (await store.reader().storedUntilMs(MESSAGES))) / SECOND_MS),
  );
  metrics.gauge(
    'live_lag_seconds',
    'How long the newest message had been in the enriched log when this process read it.',
    () => sky.counts().lagMs / SECOND_MS,
  );
  metrics.gauge('live_aircraft', 'Aircraft heard in the last minute.', () => sky.counts().aircraft);
  metrics.gauge('receivers_online', 'Receivers heard in the last five minutes.', () => sky.counts().receivers);
}

/** Gives null if `read` fails or is slow. Scrapes share a read that is under way, so they cannot pile up on Kafka. */
function impatiently(read: () => Promise<number>): () => Promise<number | null> {
  let reading: Promise<number | null> | null = null;
  return () => {
    reading ??= read()
      .catch(() => null)
      .finally(() => (reading = null));
    return Promise.race([reading, setTimeout(PATIENCE_MS, null, { ref: false })]);
  };
}
