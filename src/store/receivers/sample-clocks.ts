import { compareText } from '../../model/message.js';
import type { Period } from '../../model/period.js';
import { compareClocks, type Stamp } from '../../model/receivers/diagnoses/compare-clocks.js';
import type { ClockOffsets } from '../../model/receivers/diagnoses/evidence.js';
import { boundedRows, type RowBound } from '../bounded-rows.js';
import { column, messagesWithin, oneOf, table, TIME_MS } from '../fragments.js';
import { and, or, sql, verbatim } from '../sql.js';
import type { Reader } from '../store.js';
import { MESSAGES } from '../tables/tables.js';
import { findHearings, type Hearing } from './find-hearings.js';

/** Real neighbours share about a tenth of their positions. This many show a third receiver, who settles a dispute. */
const AIRCRAFT_PER_RECEIVER = 20;
/** The positions of a receiver's aircraft, whoever heard them, are thinned to between half this many and this many. */
const POSITIONS_PER_RECEIVER = 5000;
/** Holds a page of 100 receivers that have no aircraft in common. */
const POSITIONS: RowBound = { maxRows: 600_000, of: 'sampled positions', advice: 'Ask for fewer receivers.' };
/** The other sources of time are not the receiver's clock at the moment of reception. */
const STAMPED = ['INFERRED_ZONE', 'DECLARED_ZONE', 'ASSUMED_UTC'];
/** Thinning by place keeps the same broadcasts for every receiver. */
const PLACE = sql`CAST(FLOOR(${column('latitude')} * 1000) + 3 * FLOOR(${column('longitude')} * 1000) AS BIGINT)`;

/** The positions of some aircraft whose place is a multiple of `stride`. */
interface Sample {
  addresses: string[];
  /** A power of two, so that a thinner sample of an aircraft is part of each thicker one. */
  stride: number;
}

interface StampRow extends Stamp {
  address: string;
  place: number;
  lastMs: number;
}

/**
 * For each receiver, how the clocks compare that stamped a bounded sample of its aircraft in the period. Its sample is
 * the same whichever others are asked about.
 */
export async function sampleClocks(
  reader: Reader,
  receiverIds: readonly string[],
  period: Period,
): Promise<ClockOffsets[]> {
  const samples = chooseSamples(receiverIds, await findHearings(reader, receiverIds, period));
  const rowsOf = Map.groupBy(await readSamples(reader, samples, period), (row) => row.address);
  return samples.map(({ addresses, stride }) => {
    const rows = addresses.map((address) => (rowsOf.get(address) ?? []).filter(({ place }) => place % stride === 0));
    return compareClocks(rows.map((own) => own.flatMap(toStamps)));
  });
}

function chooseSamples(receiverIds: readonly string[], heard: Hearing[][]): Sample[] {
  const aircraft = heard
    .map((hearings) => hearings.filter((hearing) => hearing.positionCount))
    .filter((hearings) => hearings.length > 1)
    .map((hearings) => ({ hearings, address: hearings[0].address, worth: worthOf(hearings) }))
    .sort((a, b) => b.worth - a.worth || compareText(a.address, b.address));
  const picks = new Map(receiverIds.map((id) => [id, [] as typeof aircraft]));
  for (const one of aircraft) {
    for (const { receiverId } of one.hearings) {
      const picked = picks.get(receiverId);
      if (picked && picked.length < AIRCRAFT_PER_RECEIVER) picked.push(one);
    }
  }
  return Array.from(picks.values(), (picked) => {
    const count = picked.flatMap((one) => one.hearings).reduce((sum, one) => sum + (one.positionCount ?? 0), 0);
    const stride = 2 ** Math.max(0, Math.ceil(Math.log2(count / POSITIONS_PER_RECEIVER)));
    return { addresses: picked.map((one) => one.address), stride };
  });
}

/**
 * Grows with the receivers that heard an aircraft well, and little with any one's count, which a parked aircraft
 * inflates. Its terms are whole, so the order of the rows cannot change the sum.
 */
function worthOf(hearings: readonly Hearing[]): number {
  return hearings.reduce((sum, hearing) => sum + Math.round(100 * Math.log1p(hearing.positionCount ?? 0)), 0);
}

async function readSamples(reader: Reader, samples: Sample[], period: Period): Promise<StampRow[]> {
  const wanted = samples.filter(({ addresses }) => addresses.length > 0);
  if (wanted.length === 0) return [];
  const inSamples = Array.from(
    Map.groupBy(wanted, ({ stride }) => stride),
    ([stride, alike]) => {
      const addresses = [...new Set(alike.flatMap((sample) => sample.addresses))];
      return and(oneOf(column('address'), addresses), sql`MOD(${PLACE}, ${verbatim(stride)}) = 0`);
    },
  );
  // Grouped, because an aircraft that stands still may fall into the sample whole.
  const query = sql`
    SELECT ${column('address')} AS "address", ${column('receiverId')} AS "receiverId",
      ${column('latitude')} AS "latitude", ${column('longitude')} AS "longitude", MIN(${PLACE}) AS "place",
      MIN(${TIME_MS}) AS "timeMs", MAX(${TIME_MS}) AS "lastMs"
    FROM ${table(MESSAGES, period)}
    WHERE ${and(
      messagesWithin(period),
      or(...inSamples),
      // Multilaterated positions carry their server's time.
      sql`${column('source')} = 'ADSB'`,
      oneOf(column('timeSource'), STAMPED),
    )}
    GROUP BY 1, 2, 3, 4`;
  return boundedRows(reader, POSITIONS, query);
}

function toStamps(row: StampRow): Stamp[] {
  return row.lastMs === row.timeMs ? [row] : [row, { ...row, timeMs: row.lastMs }];
}
