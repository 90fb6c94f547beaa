import { cellCenter } from '../../model/cells.js';
import { compareText, LIVE_TIME_SOURCES } from '../../model/message.js';
import { DAY_MS, floorTo, type Period, widenTo } from '../../model/period.js';
import type { ClockOffsets, Evidence, HeardPlace } from '../../model/receivers/diagnoses/evidence.js';
import type { Stay } from '../../model/receivers/stay.js';
import { checkKept } from '../check-kept.js';
import { cellAt } from '../coverage/cell-at.js';
import { column, oneOf, table, TIME_MS, within } from '../fragments.js';
import { and, sql } from '../sql.js';
import type { Reader } from '../store.js';
import { CELLS, COVERAGE_BUCKET_MS, INTAKE } from '../tables/tables.js';
import { countIntake } from './count-intake.js';
import { findStays } from './find-stays.js';
import { rowsOfEach } from './rows-of-each.js';
import { sampleClocks } from './sample-clocks.js';

/** Cells of about 70 km from centre to corner: some dozens for a receiver. */
const PLACE_RESOLUTION = 3;
/** Clocks are compared over this much of the end of a receiver's data, so that a long period costs no more. */
const CLOCK_SAMPLE_MS = 2 * DAY_MS;
/** The transform believes no stamp that is further ahead. */
const MAX_AHEAD_MS = DAY_MS;

/** What the diagnoses need to know of each receiver, over the whole hours that cover `asked`. */
export async function gatherEvidence(
  reader: Reader,
  receiverIds: readonly string[],
  asked: Period,
): Promise<Evidence[]> {
  const period = widenTo(asked, COVERAGE_BUCKET_MS);
  checkKept(reader, INTAKE, period);
  const [intakes, stays, heard, leastDelaysMs] = await Promise.all([
    countIntake(reader, receiverIds, period),
    findStays(reader, receiverIds, { period, byBucket: true }),
    findHeardPlaces(reader, receiverIds, period),
    findLeastDelays(reader, receiverIds, period),
  ]);
  const clockOffsets = await sampleLastDays(reader, receiverIds, stays, period);
  return receiverIds.map((id, index) => ({
    id,
    intake: intakes[index],
    stays: stays[index],
    heard: heard[index],
    leastDelaysMs: leastDelaysMs[index],
    clockOffsets: clockOffsets.get(id) ?? new Map(),
  }));
}

/** Samples each receiver's own last days in the period. Those that end on the same day share their queries. */
async function sampleLastDays(
  reader: Reader,
  receiverIds: readonly string[],
  stays: Stay[][],
  period: Period,
): Promise<Map<string, ClockOffsets>> {
  const ends = receiverIds.flatMap((id, index) => {
    const last = stays[index].at(-1);
    if (!last) return [];
    const dayEndMs = floorTo(last.lastMs, DAY_MS) + DAY_MS;
    return { id, toMs: Math.min(period.toMs, Math.max(dayEndMs, period.fromMs + CLOCK_SAMPLE_MS)) };
  });
  const offsets = new Map<string, ClockOffsets>();
  for (const [toMs, alike] of Map.groupBy(ends, (end) => end.toMs)) {
    const ids = alike.map(({ id }) => id);
    const each = await sampleClocks(reader, ids, { fromMs: Math.max(period.fromMs, toMs - CLOCK_SAMPLE_MS), toMs });
    ids.forEach((id, index) => offsets.set(id, each[index]));
  }
  return offsets;
}

async function findHeardPlaces(
  reader: Reader,
  receiverIds: readonly string[],
  period: Period,
): Promise<HeardPlace[][]> {
  const rows = await reader.rows<{ receiverId: string; h3: string; positionCount: number }>(sql`
    SELECT ${column('receiverId')} AS "receiverId", ${cellAt(PLACE_RESOLUTION)} AS "h3",
      SUM(position_count) AS "positionCount"
    FROM ${table(CELLS, period)}
    WHERE ${and(within(period), oneOf(column('receiverId'), receiverIds))}
    GROUP BY 1, 2`);
  rows.sort((a, b) => compareText(a.h3, b.h3));
  return rowsOfEach(receiverIds, rows).map((own) =>
    own.map(({ h3, positionCount }) => ({ ...cellCenter(h3), positionCount })),
  );
}

async function findLeastDelays(reader: Reader, receiverIds: readonly string[], period: Period): Promise<number[][]> {
  // What a fast clock sent during the period is stored after it.
  const stored = { fromMs: period.fromMs, toMs: period.toMs + MAX_AHEAD_MS };
  const rows = await reader.rows<{ receiverId: string; timeMs: number; delayMs: number }>(sql`
    SELECT ${column('receiverId')} AS "receiverId", ${TIME_MS} AS "timeMs", MIN(min_delay) AS "delayMs"
    FROM ${table(INTAKE, stored)}
    WHERE ${and(
      within(stored),
      oneOf(column('receiverId'), receiverIds),
      oneOf(column('timeSource'), LIVE_TIME_SOURCES),
      sql`first_time < ${period.toMs} OR first_processed < ${period.toMs}`,
    )}
    GROUP BY 1, 2`);
  rows.sort((a, b) => a.timeMs - b.timeMs);
  return rowsOfEach(receiverIds, rows).map((own) => own.map((row) => row.delayMs));
}
