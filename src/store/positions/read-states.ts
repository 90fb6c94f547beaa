import type { AircraftFilter } from '../../model/aircraft-filter.js';
import { FIELD_RULES, STATE_EXPIRY_MS, type ValueField } from '../../model/fusion/fields.js';
import { fuseState } from '../../model/fusion/fuse-state.js';
import type { Period } from '../../model/period.js';
import type { AircraftState, Reading } from '../../model/report.js';
import { checkRowCount } from '../bounded-rows.js';
import { column, messagesWithin, oneOf, table, TIME_MS } from '../fragments.js';
import { and, identifier, join, or, type Sql, sql } from '../sql.js';
import type { Reader } from '../store.js';
import { MESSAGES } from '../tables/tables.js';
import { checkKept } from '../check-kept.js';
import { DECLARES_EMERGENCY, holds, HOLDS_POSITION, IS_ACCEPTED, isNear, keyColumn, keyOf } from './conditions.js';
import { type Detail, detailToMatch, mergeDetails, positionColumns } from './detail.js';
import { MAX_READINGS, selectReadings } from './select-readings.js';
import { hullOf, type Window } from './windows.js';

/** A minute of the positions that about 300 receivers hear. They are read a part at a time. */
const MAX_SKY_POSITIONS = 800_000;

/** What one receiver heard of one aircraft: a reading of no values at its last time, and the last time of each field. */
type Stream = Reading & StreamCounts & { address: string } & Record<ValueField, number | null>;

interface StreamCounts {
  positionCount: number;
  nearCount: number;
  /** These two are counted only if squawks are read. */
  emergencyCount: number;
  messageCount: number;
}

/** The states at an instant of the aircraft that match `filter`, and of some that do not. */
export async function readStates(
  reader: Reader,
  atMs: number,
  filter: AircraftFilter,
  wanted: Detail,
): Promise<AircraftState[]> {
  const detail = mergeDetails([wanted, detailToMatch(filter)]);
  const minute = upTo(atMs, STATE_EXPIRY_MS);
  checkKept(reader, MESSAGES, minute);
  const heard = Map.groupBy(await selectStreams(reader, atMs, filter, detail), (stream) => stream.address);
  const candidates = [...heard.values()].filter((streams) =>
    streams.some((stream) => (filter.area ? stream.nearCount > 0 : stream.timeMs >= minute.fromMs)),
  );
  const positionCount = candidates.flat().reduce((sum, stream) => sum + stream.positionCount, 0);
  checkRowCount(positionCount, { maxRows: MAX_SKY_POSITIONS, of: 'messages', advice: 'Narrow `filter.area`.' });

  const confirmationCount = candidates
    .filter(hasEmergency)
    .flat()
    .reduce((sum, stream) => sum + stream.messageCount, 0);
  const mostRows = positionCount + confirmationCount + candidates.flat().length * detail.fields.length;
  const partCount = Math.ceil((2 * mostRows + 1) / MAX_READINGS);
  let states: AircraftState[] = [];
  for (let part = 0; part < Math.min(partCount, candidates.length); part++) {
    const share = candidates.filter((_, index) => index % partCount === part);
    states = states.concat(await readShare(reader, atMs, share, detail));
  }
  return states;
}

function selectStreams(
  reader: Reader,
  atMs: number,
  { area, addresses }: AircraftFilter,
  detail: Detail,
): Promise<Stream[]> {
  const isFresh = isFreshAt(atMs);
  const lasting = detail.fields.filter((field) => FIELD_RULES[field].expiryMs > STATE_EXPIRY_MS);
  const period = upTo(atMs, Math.max(STATE_EXPIRY_MS, ...lasting.map((field) => FIELD_RULES[field].expiryMs)));
  return reader.rows<Stream>(sql`
    SELECT ${join([
      sql`${column('address')} AS "address", ${column('receiverId')} AS "receiverId", MAX(${TIME_MS}) AS "timeMs"`,
      sql`COUNT(*) FILTER (WHERE ${and(isFresh, HOLDS_POSITION)}) AS "positionCount"`,
      ...(area ? [sql`COUNT(*) FILTER (WHERE ${and(isFresh, isNear(area))}) AS "nearCount"`] : []),
      ...(detail.fields.includes('SQUAWK')
        ? [sql`COUNT(*) FILTER (WHERE ${DECLARES_EMERGENCY}) AS "emergencyCount", COUNT(*) AS "messageCount"`]
        : []),
      ...detail.fields.map((field) => sql`MAX(${TIME_MS}) FILTER (WHERE ${holds(field)}) AS ${identifier(field)}`),
    ])}
    FROM ${table(MESSAGES, period)}
    WHERE ${and(messagesWithin(period), IS_ACCEPTED, addresses && oneOf(column('address'), [...addresses]), or(isFresh, ...lasting.map(holds)))}
    GROUP BY 1, 2`);
}

async function readShare(
  reader: Reader,
  atMs: number,
  share: readonly Stream[][],
  detail: Detail,
): Promise<AircraftState[]> {
  const addresses = share.map(([stream]) => stream.address);
  const minute = upTo(atMs, STATE_EXPIRY_MS);
  // Whole rows, not LATEST: that would pick among tied times at random, and could not name the message.
  const sources = share.flatMap((streams) => detail.fields.flatMap((field) => possibleSources(streams, field, atMs)));
  const keys = new Set(sources.map(({ address, period }) => keyOf(address, period.fromMs)));
  // Whether an emergency is confirmed depends on the squawks and flags before it.
  const toConfirm = share
    .filter(hasEmergency)
    .map(([{ address }]) => ({ address, period: upTo(atMs, FIELD_RULES.SQUAWK.expiryMs) }));
  const mayConfirm =
    toConfirm.length > 0 &&
    and(
      oneOf(
        column('address'),
        toConfirm.map(({ address }) => address),
      ),
      or(holds('SQUAWK'), and(holds('EMERGENCY'), isFreshAt(atMs))),
    );
  // In one query, since Druid takes as long to plan one as to run it.
  const found = await selectReadings(reader, {
    columns: positionColumns(detail),
    addresses,
    period: { ...minute, fromMs: Math.min(minute.fromMs, hullOf([...sources, ...toConfirm]).fromMs) },
    where: or(and(HOLDS_POSITION, isFreshAt(atMs)), oneOf(keyColumn(TIME_MS), [...keys]), mayConfirm),
  });
  return addresses.flatMap((address, index) => {
    const readings = [...share[index], ...(found.get(address) ?? [])];
    return fuseState(address, atMs, readings, detail.fields) ?? [];
  });
}

function hasEmergency(streams: readonly Stream[]): boolean {
  return streams.some((stream) => stream.emergencyCount > 0);
}

/** The milliseconds that an aircraft's value can come from: the newest, or where a receiver can be outvoted, each one's. */
function possibleSources(streams: readonly Stream[], field: ValueField, atMs: number): Window[] {
  const { expiryMs, isMotion } = FIELD_RULES[field];
  const timesMs = streams.flatMap((stream) => stream[field] ?? []).filter((timeMs) => atMs - timeMs < expiryMs);
  const newestFirst = timesMs.sort((a, b) => b - a);
  return (isMotion ? newestFirst : newestFirst.slice(0, 1)).map((timeMs) => ({
    address: streams[0].address,
    period: upTo(timeMs, 1),
  }));
}

/** Among the messages up to `atMs`. */
function isFreshAt(atMs: number): Sql {
  return sql`${TIME_MS} > ${atMs - STATE_EXPIRY_MS}`;
}

/** The times that are less than `spanMs` old at `atMs`. */
function upTo(atMs: number, spanMs: number): Period {
  return { fromMs: atMs - spanMs + 1, toMs: atMs + 1 };
}
