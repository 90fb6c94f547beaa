import { FIELD_RULES, STATE_EXPIRY_MS } from '../../dist/src/model/fusion/fields.js';
import { HOUR_MS } from '../../dist/src/model/period.js';
import { floorTime, messagesWithin, table, TIME_MS, within } from '../../dist/src/store/fragments.js';
import { join, sql, verbatim } from '../../dist/src/store/sql.js';
import { MESSAGES, SUMMARY_BUCKET_MS } from '../../dist/src/store/tables/tables.js';

/**
 * What one would ask of the message table without Contrail's roll-ups and fusion. Distinct counts are nested GROUP BYs,
 * which on Druid are faster than an exact COUNT(DISTINCT). The rows are only fetched: nothing is stitched or fused.
 */
export function plainQueries({ day, flight, atMs }, store) {
  // The index of times speeds up a short period, and slows down a whole day.
  const messages = (period) =>
    sql`${table(MESSAGES, null)} WHERE ${(period === day ? within : messagesWithin)(period)}`;
  const last = (spanMs) => ({ fromMs: atMs - spanMs, toMs: atMs });
  const ends = (column, condition) =>
    (store === 'druid'
      ? [`EARLIEST(${column})`, `LATEST(${column})`]
      : [`arg_min(${column}, __time)`, `arg_max(${column}, __time)`]
    ).map((aggregate) => verbatim(`${aggregate} FILTER (WHERE ${condition})`));

  return {
    "the day's coverage": sql`
      SELECT h3, COUNT(*), SUM(positions), MIN(lowest) FROM (
        SELECT receiver_id, h3, COUNT(*) AS positions, MIN(altitude) AS lowest
        FROM ${messages(day)} AND confirmed = 1 GROUP BY 1, 2
      ) GROUP BY 1`,
    'its hourly traffic': sql`
      SELECT bucket, SUM(lines), COUNT(*), SUM(positions) FROM (
        SELECT ${floorTime(HOUR_MS)} AS bucket, hex_ident, COUNT(*) AS lines, COUNT(latitude) AS positions
        FROM ${messages(day)} AND status = 'ACCEPTED' GROUP BY 1, 2
      ) GROUP BY 1`,
    'its first page of flights': sql`
      SELECT hex_ident, ${floorTime(SUMMARY_BUCKET_MS)}, callsign, is_on_ground,
        COUNT(*), MIN(${TIME_MS}), MAX(${TIME_MS}), MAX(altitude),
        ${join([...ends('latitude', 'confirmed = 1'), ...ends('longitude', 'confirmed = 1')])},
        ${join(ends('altitude', 'altitude IS NOT NULL'))}
      FROM ${messages(day)} AND status = 'ACCEPTED' GROUP BY 1, 2, 3, 4`,
    "a track's line": sql`SELECT * FROM ${messages(flight.period)} AND hex_ident = ${flight.address}`,
    // A state holds its last minute, and a callsign for longer.
    'a past sky': sql`
      SELECT * FROM ${messages(last(FIELD_RULES.CALLSIGN.expiryMs))}
        AND (${within(last(STATE_EXPIRY_MS))} OR callsign IS NOT NULL)`,
  };
}
