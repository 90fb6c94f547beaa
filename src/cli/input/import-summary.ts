import type { ImportPlan } from '../../../ingest/import/plan-import.js';
import type { Tally } from '../../../ingest/import/tally.js';
import { MESSAGE_STATUSES } from '../../model/message.js';

type Row = [label: string, count: number, remark?: string];

/** What an import prints when a recording is stored. */
export function importSummary({ recording, headingCount }: ImportPlan, tally: Tally): string {
  const { storedCount, skippedCount, partialCount, ambiguousCount, statuses, failures } = tally;
  const span =
    storedCount > 0 ? `, from ${new Date(tally.firstMs).toISOString()} to ${new Date(tally.lastMs).toISOString()}` : '';
  const rows: Row[] = storedCount > 0 ? MESSAGE_STATUSES.map((status) => [status.toLowerCase(), statuses[status]]) : [];
  for (const [check, { count, firstReason }] of failures)
    rows.push([`failed ${check}`, count, `First: ${firstReason}`]);
  if (skippedCount > 0) rows.push(['already stored', skippedCount]);
  if (ambiguousCount > 0) {
    rows.push(['repeated at a cut', ambiguousCount, 'Identical to the adjoining stored line, and stored as a repeat.']);
  }
  if (partialCount > 0) rows.push(['partial, left out', partialCount, 'The file begins or ends within a line.']);
  if (headingCount > 0) rows.push(['heading, left out', headingCount]);

  return [
    `${recording.name}: stored ${storedCount.toLocaleString('en')} line${storedCount === 1 ? '' : 's'}${span}`,
    ...rows.map(([label, count, remark = '']) =>
      `  ${label.padEnd(18)}${count.toLocaleString('en').padStart(13)}  ${remark}`.trimEnd(),
    ),
    ...getBacklogWarnings(tally),
  ].join('\n');
}

function getBacklogWarnings({ lastMs, newestLiveMs }: Tally): string[] {
  if (newestLiveMs === null || lastMs <= newestLiveMs) return [];
  return [
    `  Warning: the recording extends past the live feed's newest line in its period, at ` +
      `${new Date(newestLiveMs).toISOString()}. If the feed's spool holds later lines, sending it stores them twice.`,
  ];
}
