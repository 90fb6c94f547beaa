import { type AircraftFilter, matchesFilter } from '../../model/aircraft-filter.js';
import { ContrailError } from '../../model/contrail-error.js';
import { SAME_BROADCAST_MS } from '../../model/fusion/fix.js';
import { compareText } from '../../model/message.js';
import { MINUTE_MS, type Period } from '../../model/period.js';
import type { Position } from '../../model/report.js';
import { column, floorTime, messagesWithin, table, TIME_MS } from '../fragments.js';
import { findTimeOfRow } from '../scan-messages.js';
import { and, type Sql, sql } from '../sql.js';
import type { Reader } from '../store.js';
import { MESSAGES } from '../tables/tables.js';
import { checkKept } from '../check-kept.js';
import { type Detail, detailToMatch, mergeDetails } from './detail.js';
import { mayMatch } from './may-match.js';
import { type PositionRequest, readPositions } from './read-positions.js';

/** A place in the order of positions. */
export type PositionKey = Pick<Position, 'timeMs' | 'address' | 'tieRank'>;

interface PositionPage {
  period: Period;
  filter: AircraftFilter;
  detail: Detail;
  newestFirst: boolean;
  after: PositionKey | null;
  limit: number;
}

/** A few receivers hear each position. A stretch that still falls short is followed by one this much longer. */
const ROWS_PER_POSITION = 4;
const MIN_STRETCH_ROWS = 256;
/** Druid sorts a scan by time in memory only below 100,000 rows. */
const MAX_STRETCH_ROWS = 90_000;
/** With the stretches' growth, some million messages. */
const MAX_STRETCHES = 16;
/** Keeps the minutes that fusion reads around a stretch within one query's budget, however busy the sky. */
const AIRCRAFT_PER_READ = 200;

/** The next `limit` matching positions by time, address and rank, or the reverse; fewer only at the end. */
export async function pagePositions(reader: Reader, page: PositionPage): Promise<Position[]> {
  const { filter, newestFirst, after, limit } = page;
  const compare = (a: PositionKey, b: PositionKey): number =>
    (newestFirst ? -1 : 1) * (a.timeMs - b.timeMs || compareText(a.address, b.address) || a.tieRank - b.tieRank);
  const detail = mergeDetails([page.detail, detailToMatch(filter)]);
  let rest = after ? splitAt(page.period, after.timeMs, !newestFirst).passed : page.period;
  if (isEmpty(rest)) return [];
  checkKept(reader, MESSAGES, rest);
  const where = await mayMatch(reader, filter, rest);

  let found: Position[] = [];
  let rowCount = Math.max(MIN_STRETCH_ROWS, limit * ROWS_PER_POSITION);
  for (let stretches = 0; found.length < limit && !isEmpty(rest); stretches++) {
    if (stretches === MAX_STRETCHES) {
      throw new ContrailError(
        'LIMIT_EXCEEDED',
        'Too few positions match to fill a page. Narrow `during`, add an area or addresses to `filter`, or lower `first`.',
      );
    }
    const endMs = await findTimeOfRow(
      reader,
      { period: rest, where, newestFirst },
      Math.min(rowCount, MAX_STRETCH_ROWS),
    );
    const { passed, ahead } = splitAt(rest, endMs ?? (newestFirst ? -Infinity : Infinity), newestFirst);
    const positions = await readStretch(reader, passed, where, filter, detail);
    found = found.concat(positions.filter((position) => !after || compare(position, after) > 0).sort(compare));
    rest = ahead;
    rowCount *= ROWS_PER_POSITION;
  }
  return found.slice(0, limit);
}

/** What a walk through `period` has passed once it is through the millisecond `timeMs`, and what lies ahead. */
function splitAt({ fromMs, toMs }: Period, timeMs: number, backwards: boolean): { passed: Period; ahead: Period } {
  const cutMs = Math.max(fromMs, Math.min(toMs, backwards ? timeMs : timeMs + 1));
  const [early, late] = [
    { fromMs, toMs: cutMs },
    { fromMs: cutMs, toMs },
  ];
  return backwards ? { passed: late, ahead: early } : { passed: early, ahead: late };
}

function isEmpty(period: Period): boolean {
  return period.fromMs >= period.toMs;
}

async function readStretch(
  reader: Reader,
  stretch: Period,
  where: Sql,
  filter: AircraftFilter,
  detail: Detail,
): Promise<Position[]> {
  // The row that shows a receiver to have heard a position may be stamped a little off it.
  const slackMs = filter.receiverIds ? SAME_BROADCAST_MS : 0;
  const around = { fromMs: stretch.fromMs - slackMs, toMs: stretch.toMs + slackMs };
  const minutes = await reader.rows<{ address: string; firstMs: number; lastMs: number }>(sql`
    SELECT ${column('address')} AS "address", ${floorTime(MINUTE_MS)} AS "minuteMs",
      MIN(${TIME_MS}) AS "firstMs", MAX(${TIME_MS}) AS "lastMs"
    FROM ${table(MESSAGES, around)} WHERE ${and(messagesWithin(around), where)} GROUP BY 1, 2`);
  const requests = minutes.map(({ address, firstMs, lastMs }): PositionRequest => ({
    address,
    period: { fromMs: Math.max(stretch.fromMs, firstMs - slackMs), toMs: Math.min(stretch.toMs, lastMs + slackMs + 1) },
    detail,
    choose: (sightings) => sightings.filter(({ reading }) => filter.area?.contains(reading) ?? true),
  }));

  const aircraft = [...Map.groupBy(requests, (request) => request.address).values()];
  const matches = new Set<Position>();
  for (let start = 0; start < aircraft.length; start += AIRCRAFT_PER_READ) {
    const answers = await readPositions(reader, aircraft.slice(start, start + AIRCRAFT_PER_READ).flat());
    for (const position of answers.flat()) if (matchesFilter(position, filter)) matches.add(position);
  }
  return [...matches];
}
