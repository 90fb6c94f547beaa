import { FIELD_RULES, type ValueField } from '../../model/fusion/fields.js';
import type { Sightings } from '../../model/fusion/find-sightings.js';
import { fusePositions, fuseSightings, fusionWindow } from '../../model/fusion/fuse-positions.js';
import type { Sighting } from '../../model/fusion/make-report.js';
import type { Period } from '../../model/period.js';
import { holdsPosition, type Position, type PositionReading, type Reading } from '../../model/report.js';
import { checkRowCount } from '../bounded-rows.js';
import { column, oneOf } from '../fragments.js';
import { and, type OptionalSql, or, sql } from '../sql.js';
import type { Reader } from '../store.js';
import { holds, HOLDS_POSITION } from './conditions.js';
import { type Detail, mergeDetails, positionColumns, valueColumns } from './detail.js';
import { MAX_READINGS, selectReadings } from './select-readings.js';
import { hullOf, isInPeriods, type Window } from './windows.js';

/** Overlapping requests share their rows, but each takes time and memory for its own positions. */
const POSITION_BOUND = {
  maxRows: 2 * MAX_READINGS,
  of: 'positions in all its tracks together',
  advice: 'Ask for fewer tracks or shorter periods.',
};

export interface PositionRequest extends Window {
  detail: Detail;
  /** Sorted, each once. */
  excludedReceiverIds?: readonly string[];
  /** The aircraft's accepted messages from the log, which the store may or may not have yet. */
  unstored?: readonly Reading[];
  /** Picks some of the period's sightings, keeping their order, before the rest of their state is read. */
  choose(sightings: Sighting[]): readonly Sighting[];
}

/** The chosen positions of each request. It takes at most two queries for each set of excluded receivers. */
export async function readPositions(reader: Reader, requests: readonly PositionRequest[]): Promise<Position[][]> {
  const answers = new Map<PositionRequest, Position[]>();
  for (const batch of Map.groupBy(requests, (request) => JSON.stringify(request.excludedReceiverIds ?? [])).values()) {
    for (const [request, positions] of await readBatch(reader, batch)) answers.set(request, positions);
  }
  return requests.map((request) => answers.get(request)!);
}

/** What is wanted of one aircraft. */
interface Choice extends Sightings {
  address: string;
  unstored: readonly Reading[];
  byRequest: [PositionRequest, readonly Sighting[]][];
}

async function readBatch(
  reader: Reader,
  requests: readonly PositionRequest[],
): Promise<[PositionRequest, Position[]][]> {
  const { excludedReceiverIds = [] } = requests[0];
  const isKept = excludedReceiverIds.length > 0 && sql`NOT (${oneOf(column('receiverId'), excludedReceiverIds)})`;
  const detail = mergeDetails(requests.map((request) => request.detail));
  const byAddress = Map.groupBy(requests, (request) => request.address);
  const windows = requests.map(({ address, period }) => ({ address, period: fusionWindow(period) }));
  const fixes = await selectReadings<PositionReading>(reader, {
    columns: positionColumns(detail),
    addresses: [...byAddress.keys()],
    period: hullOf(windows),
    where: and(HOLDS_POSITION, isInPeriods(windows, byAddress.size), isKept),
  });
  let positionCount = 0;
  const offer = ({ period }: PositionRequest, sightings: readonly Sighting[]): Sighting[] => {
    const offered = slice(sightings, period);
    checkRowCount((positionCount += offered.length), POSITION_BOUND);
    return offered;
  };
  const choices = [...byAddress].map(([address, own]) => choose(address, own, fixes.get(address) ?? [], offer));
  const values = await selectValues(reader, choices, detail, isKept);

  return choices.flatMap((choice) => {
    const { address, byRequest } = choice;
    const readings = union(values.get(address) ?? [], choice.unstored);
    const positions = fusePositions({ address, excludedReceiverIds }, choice, readings, detail.fields);
    return byRequest.map(([request, chosen]): [PositionRequest, Position[]] => [
      request,
      indicesOf(chosen, choice.sightings).map((index) => positions[index]),
    ]);
  });
}

function choose(
  address: string,
  requests: readonly PositionRequest[],
  fixes: PositionReading[],
  offer: (request: PositionRequest, sightings: readonly Sighting[]) => Sighting[],
): Choice {
  const unstored = requests.flatMap((request) => request.unstored ?? []);
  const { sightings, isOutvoted } = fuseSightings(union(fixes, unstored.filter(holdsPosition)));
  const byRequest: Choice['byRequest'] = requests.map((request) => [
    request,
    request.choose(offer(request, sightings)),
  ]);
  const isWanted = new Uint8Array(sightings.length);
  for (const [, chosen] of byRequest) for (const index of indicesOf(chosen, sightings)) isWanted[index] = 1;
  return { address, unstored, byRequest, sightings: sightings.filter((_, index) => isWanted[index]), isOutvoted };
}

/** Where each of `some` is among `all`. Both are in time order. */
function indicesOf(some: readonly Sighting[], all: readonly Sighting[]): number[] {
  let index = countBefore(all, some[0]?.timeMs);
  return some.map((sighting) => (index = all.indexOf(sighting, index)));
}

function union<Row extends Reading>(stored: Row[], unstored: readonly Row[]): Row[] {
  if (unstored.length === 0) return stored;
  const keyed = [...stored, ...unstored].map((row) => [`${row.timeMs}:${row.partition}:${row.offset}`, row] as const);
  return [...new Map(keyed).values()];
}

function slice(sightings: readonly Sighting[], { fromMs, toMs }: Period): Sighting[] {
  return sightings.slice(countBefore(sightings, fromMs), countBefore(sightings, toMs));
}

function countBefore(sightings: readonly Sighting[], timeMs: number): number {
  let [low, high] = [0, sightings.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sightings[middle].timeMs < timeMs) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The messages that can supply what the chosen sightings' own lines lack. */
async function selectValues(
  reader: Reader,
  choices: readonly Choice[],
  detail: Detail,
  isKept: OptionalSql,
): Promise<Map<string, Reading[]>> {
  const needs = detail.fields
    .map((field) => ({ field, windows: choices.flatMap((choice) => windowsLacking(field, choice)) }))
    .filter(({ windows }) => windows.length > 0);
  if (needs.length === 0) return new Map();
  const supplies = needs.map(({ field, windows }) =>
    and(or(holds(field), field === 'ON_GROUND' && HOLDS_POSITION), isInPeriods(windows, choices.length)),
  );
  const period = hullOf(needs.flatMap(({ windows }) => windows));
  return selectReadings(reader, {
    columns: valueColumns(detail),
    addresses: choices.map((choice) => choice.address),
    period,
    where: and(or(...supplies), isKept),
  });
}

function windowsLacking(field: ValueField, { address, sightings }: Choice): Window[] {
  const { property, expiryMs } = FIELD_RULES[field];
  const windows: Window[] = [];
  for (const { reading, timeMs } of sightings) {
    const needsConfirmation = reading.emergency && (field === 'SQUAWK' || field === 'EMERGENCY');
    if (reading[property] !== null && !needsConfirmation) continue;
    const run = windows.at(-1)?.period;
    if (run && timeMs - expiryMs <= run.toMs) run.toMs = timeMs + 1;
    else windows.push({ address, period: { fromMs: timeMs - expiryMs, toMs: timeMs + 1 } });
  }
  return windows;
}
