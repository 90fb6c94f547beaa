import { ContrailError } from '../../src/model/contrail-error.js';
import { isWithin, type Period, SECOND_MS } from '../../src/model/period.js';
import { CoveredPeriods, padPeriod } from './covered-periods.js';
import type { LineComparison, Match, RecordedLine } from './line-comparison.js';
import type { ImportPlan } from './plan-import.js';
import { wallMsOf } from './recording-clock.js';
import { hashLine, PERIOD_MARGIN_MS, type StoredLine } from './stored-lines.js';

export const NO_OVERLAP: Match = { storedRanges: [], ambiguousCount: 0 };

/** Each gap between stored ranges is a commit of its own, and a range that the log keeps for the source. */
const MAX_STORED_RANGES = 1000;

/**
 * Finds the recording's lines that another import or a live feed has stored. `pages` are the receiver's stored lines
 * in `periods`. Throws if they overlap the recording in time but cannot be matched with it.
 */
export async function findOverlap(
  plan: ImportPlan,
  periods: readonly Period[],
  pages: AsyncIterable<StoredLine[]>,
): Promise<Match> {
  if (plan.during) {
    await assertPeriodUnused(plan, plan.during, pages);
    return NO_OVERLAP;
  }

  let comparison: LineComparison | null = null;
  try {
    let hasOtherSource = false;
    for await (const lines of pages) {
      if (lines.length === 0) continue;
      // Loaded on demand: an import without overlap does not need DuckDB.
      comparison ??= await (await import('./line-comparison.js')).LineComparison.open();
      comparison.addStoredLines(lines);
      hasOtherSource ||= lines.some(({ isOwn }) => !isOwn);
    }
    return comparison && hasOtherSource ? await compareRecording(plan, periods, comparison) : NO_OVERLAP;
  } finally {
    comparison?.close();
  }
}

export function createOverlapError({ recording }: ImportPlan, reason: string): ContrailError {
  return new ContrailError(
    'BAD_USER_INPUT',
    `${recording.name} ${reason} Nothing was stored. To keep both, import it with another --receiver.`,
  );
}

async function compareRecording(
  plan: ImportPlan,
  periods: readonly Period[],
  comparison: LineComparison,
): Promise<Match> {
  const compared = periods.map((period) => padPeriod(period, PERIOD_MARGIN_MS));
  const covered = new CoveredPeriods();
  const clock = plan.clock(0);
  const nowMs = Date.now();
  let index = -1;
  for await (const { lines, ending } of plan.recording.passages(plan.headingCount)) {
    if (ending === 'cut') continue;
    const recorded: RecordedLine[] = [];
    for (const bytes of lines) {
      const timeMs = clock(bytes);
      if (++index === 0 && plan.startsMidLine) continue;
      if (!compared.some((period) => isWithin(timeMs, period))) continue;
      const text = bytes.toString();
      covered.add(timeMs);
      recorded.push({ index, timeMs, hash: hashLine(text), hasTimestamp: wallMsOf(text, nowMs) !== null });
    }
    comparison.addRecordedLines(recorded);
  }

  const match = await comparison.matchLines(MAX_STORED_RANGES);
  const conflictMs = await comparison.findConflictMs(covered.getPeriods());
  if (conflictMs !== null) {
    throw createOverlapError(
      plan,
      `covers a period in which this receiver already has different lines, the first at ` +
        `${new Date(conflictMs).toISOString()}, so the overlap cannot be established. Check --timezone.`,
    );
  }
  if (match.storedRanges.length > MAX_STORED_RANGES) {
    throw createOverlapError(
      plan,
      `alternates with this receiver's stored lines over ${MAX_STORED_RANGES.toLocaleString('en')} times, so the ` +
        'overlap cannot be established. If an import of that period was interrupted, complete it first.',
    );
  }
  return match;
}

/** Lines without timestamps repeat, and their times are estimates, so they cannot be matched with stored lines. */
async function assertPeriodUnused(plan: ImportPlan, during: Period, pages: AsyncIterable<StoredLine[]>): Promise<void> {
  const interior = padPeriod(during, -SECOND_MS);
  for await (const lines of pages) {
    const conflict = lines.find(
      ({ isOwn, origin, timeMs }) => !isOwn && isWithin(timeMs, origin === 'SPREAD_IMPORT' ? during : interior),
    );
    if (!conflict) continue;
    throw createOverlapError(
      plan,
      `has no timestamps, and this receiver already has a line within --during, at ` +
        `${new Date(conflict.timeMs).toISOString()}, so the overlap cannot be established.`,
    );
  }
}
