import type { Flight } from '../../model/flights/flight.js';
import { openSides } from '../../model/flights/open-sides.js';
import { LONGEST_HOLE_MS, LONGEST_UNNAMED_HOLE_MS } from '../../model/flights/split-at-silences.js';
import { LONGEST_FLIGHT_MS } from '../../model/flights/split-legs.js';
import { stitchFlights } from '../../model/flights/stitch-flights.js';
import type { Summary } from '../../model/flights/summary.js';
import { ceilTo, floorTo, isWithin, overlaps, type Period } from '../../model/period.js';
import type { Reader } from '../store.js';
import { SUMMARY_BUCKET_MS } from '../tables/tables.js';
import type { Window } from '../positions/windows.js';
import { readSummaries } from './read-summaries.js';

/** How far beyond a period is read, step by step. The first is enough for most flights, and the last for all. */
const MARGINS_MS = [
  LONGEST_UNNAMED_HOLE_MS,
  LONGEST_UNNAMED_HOLE_MS + LONGEST_HOLE_MS,
  LONGEST_FLIGHT_MS + 2 * LONGEST_HOLE_MS,
];

/** The part of one aircraft's history that has been read around a wanted period. */
class History {
  flights: Flight[] = [];
  private readonly summaries: Summary[] = [];
  private read: Period | null = null;
  private pastStep = 0;
  private futureStep = 0;

  constructor(
    readonly address: string,
    readonly wanted: Period,
  ) {}

  /** The periods to read next, which `add` must then be given. None once the wanted flights are settled. */
  widen(): Period[] {
    const before = this.read;
    if (before) {
      const { past, future } = openSides(this.flights, this.wanted, before);
      if (past && this.pastStep < MARGINS_MS.length - 1) this.pastStep++;
      if (future && this.futureStep < MARGINS_MS.length - 1) this.futureStep++;
    }
    const fromMs = floorTo(this.wanted.fromMs - MARGINS_MS[this.pastStep], SUMMARY_BUCKET_MS);
    const toMs = ceilTo(this.wanted.toMs + MARGINS_MS[this.futureStep], SUMMARY_BUCKET_MS);
    this.read = { fromMs, toMs };
    if (!before) return [this.read];
    return [
      { fromMs, toMs: before.fromMs },
      { fromMs: before.toMs, toMs },
    ].filter((period) => period.fromMs < period.toMs);
  }

  add(period: Period, found: readonly Summary[]): void {
    const known = this.summaries.length;
    for (const summary of found) if (isWithin(summary.bucketMs, period)) this.summaries.push(summary);
    if (this.summaries.length > known) this.flights = stitchFlights(this.summaries);
  }
}

/**
 * For each aircraft and period, the flights that overlap it, oldest first and whole, however far they reach beyond it.
 * It takes one to five queries, for any number of aircraft.
 */
export async function readFlights(reader: Reader, wanted: readonly Window[]): Promise<Flight[][]> {
  const historyOf = shareHistories(wanted);
  let open = [...new Set(historyOf.values())];
  for (;;) {
    const reads = open.flatMap((history) =>
      history.widen().map((period) => ({ history, address: history.address, period })),
    );
    if (reads.length === 0) break;
    const found = Map.groupBy(await readSummaries(reader, reads), (summary) => summary.address);
    for (const { history, address, period } of reads) history.add(period, found.get(address) ?? []);
    open = [...new Set(reads.map(({ history }) => history))];
  }
  return wanted.map((one) => historyOf.get(one)!.flights.filter((flight) => overlaps(flight, one.period)));
}

/** The positions of one track each want their flight, and would each read and stitch much the same. */
function shareHistories(wanted: readonly Window[]): Map<Window, History> {
  const historyOf = new Map<Window, History>();
  for (const [address, ofAircraft] of Map.groupBy(wanted, (one) => one.address)) {
    let history: History | undefined;
    for (const one of ofAircraft.sort((a, b) => a.period.fromMs - b.period.fromMs)) {
      if (!history || one.period.fromMs > history.wanted.toMs + MARGINS_MS[0]) {
        history = new History(address, { ...one.period });
      }
      history.wanted.toMs = Math.max(history.wanted.toMs, one.period.toMs);
      historyOf.set(one, history);
    }
  }
  return historyOf;
}
