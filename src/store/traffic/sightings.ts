import { type Period, widenTo } from '../../model/period.js';
import { column, messagesWithin, table, within } from '../fragments.js';
import { IS_ACCEPTED } from '../positions/conditions.js';
import { and, type Sql, sql } from '../sql.js';
import { MESSAGES, PRESENCE, SUMMARY_BUCKET_MS } from '../tables/tables.js';
import type { Part } from './exact-parts.js';

/** Rows that each say that a receiver heard an address, and the aggregates that count what is behind them. */
export interface Sightings {
  from: Sql;
  where: Sql;
  messageCount: Sql;
  positionCount: Sql;
}

/**
 * Sightings that count the messages of `part`. From the roll-up they also name every aircraft of `around`, the period
 * that the part was cut from: in a bucket that is cut on one side only, an aircraft's first or last time tells whether it
 * was heard inside. So distinct addresses never have to be merged across tables.
 */
export function sightings({ source, period }: Part, around = period): Sightings {
  if (source === MESSAGES) {
    return {
      from: table(MESSAGES, period),
      where: and(messagesWithin(period), IS_ACCEPTED),
      messageCount: sql`COUNT(*)`,
      positionCount: sql`COUNT(${column('latitude')})`,
    };
  }
  const buckets: Period = widenTo(around, SUMMARY_BUCKET_MS);
  const isCut = buckets.fromMs < period.fromMs || buckets.toMs > period.toMs;
  const counted = isCut ? sql`FILTER (WHERE ${within(period)})` : sql``;
  return {
    from: table(PRESENCE, buckets),
    where: and(within(buckets), isCut && sql`last_time >= ${around.fromMs} AND first_time < ${around.toMs}`),
    messageCount: sql`SUM(message_count) ${counted}`,
    positionCount: sql`SUM(position_count) ${counted}`,
  };
}
