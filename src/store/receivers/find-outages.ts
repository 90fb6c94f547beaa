import { type Clock, MINUTE_MS, type Period, widenTo } from '../../model/period.js';
import { checkKept } from '../check-kept.js';
import type { Reader } from '../store.js';
import { INTAKE, SUMMARY_BUCKET_MS } from '../tables/tables.js';
import { findHistories } from './find-histories.js';
import { findStays } from './find-stays.js';

/** No shorter than a summary bucket, so that no outage can hide inside one. */
const OUTAGE_MS = 10 * MINUTE_MS;

/** Each receiver's long silences since its first message, cut to the period. */
export async function findOutages(
  reader: Reader,
  receiverIds: readonly string[],
  period: Period,
  clock: Clock,
): Promise<Period[][]> {
  checkKept(reader, INTAKE, period);
  // A silence that reaches from the period to the end of this margin is an outage, wherever it ends.
  const around = widenTo({ fromMs: period.fromMs - OUTAGE_MS, toMs: period.toMs + OUTAGE_MS }, SUMMARY_BUCKET_MS);
  const [histories, staysOfEach] = await Promise.all([
    findHistories(reader, receiverIds),
    findStays(reader, receiverIds, { period: around, byBucket: true }),
  ]);
  const nowMs = clock();
  return histories.map((history, index) => {
    if (!history) return [];
    const outages: Period[] = [];
    let heardMs = Math.max(history.firstMs, around.fromMs);
    for (const { firstMs, lastMs } of [...staysOfEach[index], { firstMs: around.toMs, lastMs: around.toMs }]) {
      const untilMs = Math.min(firstMs, nowMs);
      const outage = { fromMs: Math.max(heardMs, period.fromMs), toMs: Math.min(untilMs, period.toMs) };
      if (untilMs - heardMs > OUTAGE_MS && outage.fromMs < outage.toMs) outages.push(outage);
      heardMs = Math.max(heardMs, lastMs);
    }
    return outages;
  });
}
