import { fits } from '../fits.js';
import { median } from '../median.js';
import { compareText } from '../message.js';
import { type Fix, isSamePlace, MAX_SEARCH, SAME_BROADCAST_MS } from './fix.js';

/**
 * TRUSTED: in step with the reference. STAND_IN: agrees with it, but too loosely to interleave without a zigzag.
 * OUTVOTED: disagrees with it.
 */
type Standing = 'TRUSTED' | 'STAND_IN' | 'OUTVOTED';

export interface Verdict {
  standing: Standing;
  /** How much later than the reference it stamps a broadcast; null if they shared none. */
  lagMs: number | null;
}

/** By receiver id. */
export type Verdicts = ReadonlyMap<string, Verdict>;

const REFERENCE: Verdict = { standing: 'TRUSTED', lagMs: 0 };

/** Half the time between two broadcasts: stamps this close keep them in order. */
const IN_STEP_MS = 250;
/** Only the receivers that heard most can be the reference, which keeps the work linear in their number. */
const MAX_NOMINEES = 8;

interface Stream {
  receiverId: string;
  fixes: Fix[];
  /** When it heard each place, by the first fix there. NaN where it did so twice, which tells nothing of its clock. */
  visitsMs: Map<Fix, number>;
}

/** Picks a reference among the receivers of about a minute's fixes, given in time order, and rates each against it. */
export function judgeReceivers(fixes: readonly Fix[]): Verdicts {
  const heard = Map.groupBy(fixes, (fix) => fix.receiverId);
  if (heard.size <= 1) return new Map([...heard.keys()].map((receiverId) => [receiverId, REFERENCE]));

  const streams = streamsOf(fixes, heard).sort(
    (a, b) => b.fixes.length - a.fixes.length || compareText(a.receiverId, b.receiverId),
  );
  const [winner] = streams
    .slice(0, MAX_NOMINEES)
    .map((nominee) => ballotFor(nominee, streams))
    .sort((a, b) => b.agreeing - a.agreeing || b.inStep - a.inStep || b.leadMs - a.leadMs);
  return new Map(streams.map((stream, index) => [stream.receiverId, winner.verdicts[index]]));
}

/** How much later the reference of `after` stamps than that of `before`, by a receiver that both measured; else 0. */
export function clockStepMs(before: Verdicts, after: Verdicts): number {
  for (const [receiverId, { lagMs }] of after) {
    const stepMs = (before.get(receiverId)?.lagMs ?? NaN) - (lagMs ?? NaN);
    if (!Number.isNaN(stepMs)) return Math.abs(stepMs) > IN_STEP_MS ? stepMs : 0;
  }
  return 0;
}

function streamsOf(fixes: readonly Fix[], heard: ReadonlyMap<string, Fix[]>): Stream[] {
  const streams = new Map<string, Stream>();
  for (const [receiverId, own] of heard) streams.set(receiverId, { receiverId, fixes: own, visitsMs: new Map() });
  const places: Fix[] = [];
  for (const fix of fixes) {
    const { visitsMs } = streams.get(fix.receiverId)!;
    const place = placeOf(fix, places);
    visitsMs.set(place, visitsMs.has(place) ? NaN : fix.timeMs);
  }
  return [...streams.values()];
}

function placeOf(fix: Fix, places: Fix[]): Fix {
  const stop = Math.max(0, places.length - MAX_SEARCH);
  for (let index = places.length - 1; index >= stop; index--) if (isSamePlace(places[index], fix)) return places[index];
  places.push(fix);
  return fix;
}

function ballotFor(nominee: Stream, streams: readonly Stream[]) {
  const ballot = { verdicts: [] as Verdict[], agreeing: 0, inStep: 0, leadMs: 0 };
  for (const stream of streams) {
    const lagMs = stream === nominee ? 0 : medianLagMs(stream, nominee);
    const standing = lagMs === null ? standingByFit(stream, nominee) : standingByLag(lagMs);
    ballot.verdicts.push({ standing, lagMs });
    if (standing !== 'OUTVOTED') ballot.agreeing++;
    if (standing === 'TRUSTED') ballot.inStep++;
    ballot.leadMs += lagMs ?? 0;
  }
  return ballot;
}

/** How much later `stream` stamps the places that both heard once; null if there are none. */
function medianLagMs(stream: Stream, reference: Stream): number | null {
  const lagsMs: number[] = [];
  for (const [place, timeMs] of stream.visitsMs) {
    const lagMs = timeMs - (reference.visitsMs.get(place) ?? NaN);
    if (!Number.isNaN(lagMs)) lagsMs.push(lagMs);
  }
  return lagsMs.length > 0 ? median(lagsMs) : null;
}

function standingByLag(lagMs: number): Standing {
  if (Math.abs(lagMs) <= IN_STEP_MS) return 'TRUSTED';
  return Math.abs(lagMs) <= SAME_BROADCAST_MS ? 'STAND_IN' : 'OUTVOTED';
}

/** Trusted if at least half of the sparser one's fixes fit the other's nearest in time. */
function standingByFit(a: Stream, b: Stream): Standing {
  const [sparse, dense] = a.fixes.length <= b.fixes.length ? [a.fixes, b.fixes] : [b.fixes, a.fixes];
  let nearest = 0;
  let fitting = 0;
  for (const fix of sparse) {
    while (nearest + 1 < dense.length && dense[nearest + 1].timeMs + dense[nearest].timeMs < 2 * fix.timeMs) nearest++;
    if (fits(fix, dense[nearest])) fitting++;
  }
  return 2 * fitting >= sparse.length ? 'TRUSTED' : 'OUTVOTED';
}
