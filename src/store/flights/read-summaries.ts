import type { Summary } from '../../model/flights/summary.js';
import { boundedRows } from '../bounded-rows.js';
import { column, endValue, TIME_MS } from '../fragments.js';
import { sql } from '../sql.js';
import type { Reader } from '../store.js';
import { PRESENCE } from '../tables/tables.js';
import type { Window } from '../positions/windows.js';
import { presenceOf } from './presence-of.js';
import { ROW_BOUND } from './row-bound.js';

type End = 'first' | 'last';
type Row = Omit<Summary, 'onGround' | 'positions' | 'altitudes'> & {
  onGround: number | null;
} & Record<`${End}${'PositionMs' | 'AltitudeMs'}`, number | null> &
  Record<`${End}${'Latitude' | 'Longitude' | 'AltitudeFt'}`, number>;

/** The summaries of these aircraft's periods, and maybe more, with all receivers taken together. */
export async function readSummaries(reader: Reader, wanted: readonly Window[]): Promise<Summary[]> {
  const rows = await boundedRows<Row>(
    reader,
    ROW_BOUND,
    sql`SELECT ${column('address')} AS "address", ${TIME_MS} AS "bucketMs",
        ${column('callsign')} AS "callsign", ${column('onGround')} AS "onGround",
        SUM(message_count) AS "messageCount", SUM(position_count) AS "positionCount",
        MIN(first_time) AS "firstMs", MAX(last_time) AS "lastMs", MAX(max_altitude) AS "maxAltitudeFt",
        MIN(first_position_time) AS "firstPositionMs", MAX(last_position_time) AS "lastPositionMs",
        ${endValue(PRESENCE, 'first_latitude')} AS "firstLatitude",
        ${endValue(PRESENCE, 'first_longitude')} AS "firstLongitude",
        ${endValue(PRESENCE, 'last_latitude')} AS "lastLatitude",
        ${endValue(PRESENCE, 'last_longitude')} AS "lastLongitude",
        MIN(first_altitude_time) AS "firstAltitudeMs", MAX(last_altitude_time) AS "lastAltitudeMs",
        ${endValue(PRESENCE, 'first_altitude')} AS "firstAltitudeFt",
        ${endValue(PRESENCE, 'last_altitude')} AS "lastAltitudeFt"
      FROM ${presenceOf(wanted)}
      GROUP BY 1, 2, 3, 4`,
  );
  return rows.map(toSummary);
}

function toSummary(row: Row): Summary {
  const { firstPositionMs, lastPositionMs, firstAltitudeMs, lastAltitudeMs } = row;
  return {
    address: row.address,
    bucketMs: row.bucketMs,
    callsign: row.callsign,
    onGround: row.onGround === null ? null : row.onGround === 1,
    messageCount: row.messageCount,
    positionCount: row.positionCount,
    firstMs: row.firstMs,
    lastMs: row.lastMs,
    maxAltitudeFt: row.maxAltitudeFt,
    positions:
      firstPositionMs === null || lastPositionMs === null
        ? []
        : [
            { timeMs: firstPositionMs, latitude: row.firstLatitude, longitude: row.firstLongitude },
            { timeMs: lastPositionMs, latitude: row.lastLatitude, longitude: row.lastLongitude },
          ],
    altitudes:
      firstAltitudeMs === null || lastAltitudeMs === null
        ? []
        : [
            { timeMs: firstAltitudeMs, altitudeFt: row.firstAltitudeFt },
            { timeMs: lastAltitudeMs, altitudeFt: row.lastAltitudeFt },
          ],
  };
}
