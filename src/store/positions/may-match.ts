import type { AircraftFilter } from '../../model/aircraft-filter.js';
import { FIELD_RULES } from '../../model/fusion/fields.js';
import type { Period } from '../../model/period.js';
import { column, messagesWithin, oneOf, table } from '../fragments.js';
import { and, type OptionalSql, or, type Sql, sql } from '../sql.js';
import type { Reader } from '../store.js';
import { MESSAGES } from '../tables/tables.js';
import { callsignStartsWith, DECLARES_EMERGENCY, HOLDS_POSITION, IS_ACCEPTED, isNear } from './conditions.js';

/** A condition on messages. Each position of the period that matches the filter has a reception that meets it. */
export async function mayMatch(reader: Reader, filter: AircraftFilter, period: Period): Promise<Sql> {
  const { area, addresses, receiverIds } = filter;
  const isListed = addresses && oneOf(column('address'), [...addresses]);
  const label = labelOf(filter);
  return and(
    IS_ACCEPTED,
    HOLDS_POSITION,
    isListed,
    label && oneOf(column('address'), await addressesWith(reader, and(label, isListed), period)),
    area && isNear(area),
    // A position takes its values from its leading reception, which may be another receiver's.
    receiverIds ? oneOf(column('receiverId'), [...receiverIds]) : ownValuesMayMatch(filter),
  );
}

/** What some line of a matching aircraft has said. */
function labelOf({ callsignPrefix, squawks, emergency }: AircraftFilter): OptionalSql {
  if (emergency) return DECLARES_EMERGENCY;
  if (squawks) return oneOf(column('squawk'), [...squawks]);
  if (callsignPrefix === undefined) return null;
  return callsignStartsWith(callsignPrefix);
}

async function addressesWith(reader: Reader, label: Sql, { fromMs, toMs }: Period): Promise<string[]> {
  const period = { fromMs: fromMs - FIELD_RULES.CALLSIGN.expiryMs, toMs };
  const rows = await reader.rows<{ address: string }>(sql`
    SELECT ${column('address')} AS "address" FROM ${table(MESSAGES, period)}
    WHERE ${and(messagesWithin(period), IS_ACCEPTED, label)} GROUP BY 1`);
  return rows.map((row) => row.address);
}

function ownValuesMayMatch({ minAltitudeFt, maxAltitudeFt, onGround }: AircraftFilter): Sql {
  const unknownOr = (value: Sql, test: Sql): Sql => or(sql`${value} IS NULL`, sql`${value} ${test}`);
  return and(
    minAltitudeFt !== undefined && unknownOr(column('altitudeFt'), sql`>= ${minAltitudeFt}`),
    maxAltitudeFt !== undefined && unknownOr(column('altitudeFt'), sql`<= ${maxAltitudeFt}`),
    onGround !== undefined && unknownOr(column('onGround'), sql`= ${onGround}`),
    onGround === true && or(sql`${column('onGround')} = 1`, sql`${column('altitudeFt')} IS NULL`),
  );
}
