import { ceilTo, floorTo, type Period } from '../../model/period.js';
import { checkKept } from '../check-kept.js';
import { messagesWithin, within } from '../fragments.js';
import type { Sql } from '../sql.js';
import type { Reader } from '../store.js';
import type { Table } from '../tables/table.js';
import { MESSAGES } from '../tables/tables.js';

/** A stretch of time, and the table to read it from. */
export interface Part {
  source: Table;
  period: Period;
}

/**
 * Parts that make up exactly `period`: first the whole buckets of a roll-up, if it holds any, then the messages of the
 * cut edges. Refuses a period of which any part is past retention.
 */
export function exactParts(reader: Reader, rollUp: Table, period: Period): Part[] {
  checkKept(reader, rollUp, period);
  const bucketMs = rollUp.bucketMs ?? 1;
  const whole = { fromMs: ceilTo(period.fromMs, bucketMs), toMs: floorTo(period.toMs, bucketMs) };
  const parts =
    whole.fromMs >= whole.toMs
      ? [{ source: MESSAGES, period }]
      : [
          { source: rollUp, period: whole },
          { source: MESSAGES, period: { fromMs: period.fromMs, toMs: whole.fromMs } },
          { source: MESSAGES, period: { fromMs: whole.toMs, toMs: period.toMs } },
        ].filter((part) => part.period.fromMs < part.period.toMs);

  const nearestToMs = whole.toMs < reader.keptSinceMs(MESSAGES) ? ceilTo(period.toMs, bucketMs) : period.toMs;
  const advice = `The nearest range that works is from ${iso(floorTo(period.fromMs, bucketMs))} to ${iso(nearestToMs)}.`;
  for (const part of parts) if (part.source === MESSAGES) checkKept(reader, MESSAGES, part.period, advice);
  return parts;
}

export function withinPart({ source, period }: Part): Sql {
  return source === MESSAGES ? messagesWithin(period) : within(period);
}

function iso(timeMs: number): string {
  return new Date(timeMs).toISOString();
}
