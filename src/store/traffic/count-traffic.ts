import { compareText } from '../../model/message.js';
import { floorTo, type Period } from '../../model/period.js';
import { boundedRows, checkRowCount, type RowBound } from '../bounded-rows.js';
import { checkKept } from '../check-kept.js';
import { column, floorTime, oneOf } from '../fragments.js';
import { and, identifier, join, type Sql, sql, verbatim } from '../sql.js';
import type { Reader } from '../store.js';
import { MESSAGES, PRESENCE, SUMMARY_BUCKET_MS } from '../tables/tables.js';
import { exactParts, type Part } from './exact-parts.js';
import { type Sightings, sightings } from './sightings.js';

export interface TrafficQuestion {
  period: Period;
  /** The length of a bucket; null for one bucket. */
  stepMs: number | null;
  receiverIds: readonly string[] | null;
}

export interface TrafficBucket {
  timeMs: number;
  receiverId: string | null;
  messageCount: number;
  aircraftCount: number;
  positionCount: number;
}

/** Holds a day by the minute for a page of 100 receivers. */
const BUCKETS: RowBound = { maxRows: 150_000, of: 'buckets', advice: 'Narrow "during", or take a longer "interval".' };

/** Every bucket of the period, oldest first, with the empty ones. */
export async function countTraffic(reader: Reader, question: TrafficQuestion): Promise<TrafficBucket[]> {
  const times = bucketTimes(question, 1);
  const counted = await countBuckets(reader, question, false);
  return times.map((timeMs) => counted.get(keyOf(timeMs, null)) ?? emptyBucket(timeMs, null));
}

/** The buckets that are not empty, by time and then by receiver. */
export async function countTrafficByReceiver(reader: Reader, question: TrafficQuestion): Promise<TrafficBucket[]> {
  const buckets = [...(await countBuckets(reader, question, true)).values()];
  return buckets.sort((a, b) => a.timeMs - b.timeMs || compareText(a.receiverId ?? '', b.receiverId ?? ''));
}

/** For each receiver, what `countTraffic` gives for it alone. */
export async function countTrafficOfEach(
  reader: Reader,
  receiverIds: readonly string[],
  { period, stepMs }: Omit<TrafficQuestion, 'receiverIds'>,
): Promise<TrafficBucket[][]> {
  const question = { period, stepMs, receiverIds };
  const times = bucketTimes(question, receiverIds.length);
  const counted = await countBuckets(reader, question, true);
  return receiverIds.map((id) => times.map((timeMs) => counted.get(keyOf(timeMs, id)) ?? emptyBucket(timeMs, id)));
}

function bucketTimes({ period, stepMs }: TrafficQuestion, seriesCount: number): number[] {
  if (stepMs === null) return [period.fromMs];
  const firstMs = floorTo(period.fromMs, stepMs);
  const length = period.toMs > period.fromMs ? Math.ceil((period.toMs - firstMs) / stepMs) : 0;
  checkRowCount(length * seriesCount, BUCKETS);
  return Array.from({ length }, (_, index) => firstMs + index * stepMs);
}

async function countBuckets(reader: Reader, question: TrafficQuestion, byReceiver: boolean) {
  const [main, ...edges] = partsOf(reader, question);
  const answers = await Promise.all(
    [sightings(main, question.period), ...edges.map((edge) => sightings(edge))].map((source) =>
      boundedRows<Partial<TrafficBucket>>(reader, BUCKETS, trafficQuery(source, question, byReceiver)),
    ),
  );
  const buckets = new Map<string, TrafficBucket>();
  for (const row of answers.flat()) {
    const { timeMs = question.period.fromMs, receiverId = null } = row;
    const bucket = buckets.get(keyOf(timeMs, receiverId)) ?? emptyBucket(timeMs, receiverId);
    bucket.messageCount += row.messageCount ?? 0;
    bucket.positionCount += row.positionCount ?? 0;
    // The main part has counted the aircraft of the edges too.
    bucket.aircraftCount = Math.max(bucket.aircraftCount, row.aircraftCount ?? 0);
    buckets.set(keyOf(timeMs, receiverId), bucket);
  }
  return buckets;
}

function partsOf(reader: Reader, { period, stepMs }: TrafficQuestion): Part[] {
  if (stepMs === null || stepMs >= SUMMARY_BUCKET_MS) return exactParts(reader, PRESENCE, period);
  checkKept(reader, MESSAGES, period, 'Start "during" there, or take an "interval" of TEN_MINUTES or more.');
  return [{ source: MESSAGES, period }];
}

/** The inner GROUP BY leaves a row for each aircraft, so one pass gives the sums and an exact distinct count. */
function trafficQuery(source: Sightings, { stepMs, receiverIds }: TrafficQuestion, byReceiver: boolean): Sql {
  const keys: [name: Sql, value: Sql][] = [];
  if (stepMs !== null) keys.push([identifier('timeMs'), floorTime(stepMs)]);
  if (byReceiver) keys.push([identifier('receiverId'), column('receiverId')]);
  const groupBy = (length: number): Sql =>
    length > 0 ? sql`GROUP BY ${join(Array.from({ length }, (_, index) => verbatim(index + 1)))}` : sql``;

  return sql`
    SELECT ${join([...keys.map(([name]) => name), sql`COUNT(*) AS "aircraftCount"`])},
      SUM(messages) AS "messageCount", SUM(positions) AS "positionCount"
    FROM (
      SELECT ${join([...keys.map(([name, value]) => sql`${value} AS ${name}`), column('address')])},
        ${source.messageCount} AS messages, ${source.positionCount} AS positions
      FROM ${source.from}
      WHERE ${and(source.where, receiverIds && oneOf(column('receiverId'), receiverIds))}
      ${groupBy(keys.length + 1)}
    ) AS aircraft
    ${groupBy(keys.length)}`;
}

function keyOf(timeMs: number, receiverId: string | null): string {
  return `${timeMs} ${receiverId}`;
}

function emptyBucket(timeMs: number, receiverId: string | null): TrafficBucket {
  return { timeMs, receiverId, messageCount: 0, aircraftCount: 0, positionCount: 0 };
}
