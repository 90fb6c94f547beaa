import { compareMessages } from '../message.js';
import type { PositionReading, Reading } from '../report.js';
import { isCopy } from './copies.js';
import { FixLog } from './fix-log.js';
import { isSamePlace, MAX_SEARCH, SAME_BROADCAST_MS } from './fix.js';
import { findGhosts } from './ghosts.js';
import { clockStepMs, judgeReceivers, type Verdicts } from './judge-receivers.js';
import type { Sighting } from './make-report.js';

export interface Sightings {
  /** In time order. */
  sightings: Sighting[];
  isOutvoted(reading: Reading): boolean;
}

interface Round {
  verdicts: Verdicts;
  admitted: PositionReading[];
  /** Where a later clock has taken over, the fixes up to here cover ground that the round before has covered. */
  overlapEndMs: number;
}

/** One aircraft's broadcast positions, from its readings in any order. Receivers are judged anew in each numbered round. */
export function findSightings(readings: readonly PositionReading[], roundOf: (timeMs: number) => number): Sightings {
  const fixes = readings.toSorted(compareMessages);
  const ghosts = findGhosts(fixes);
  const real = ghosts.size > 0 ? fixes.filter((fix) => !ghosts.has(fix)) : fixes;
  const rounds = new Map<number, Round>();
  for (const [number, heard] of Map.groupBy(real, (fix) => roundOf(fix.timeMs))) {
    rounds.set(number, playRound(heard, rounds.get(number - 1)));
  }
  const admitted: PositionReading[] = [];
  for (const round of rounds.values()) for (const fix of round.admitted) admitted.push(fix);
  return {
    sightings: mergeCopies(fixes, admitted).filter(({ timeMs }) => timeMs > rounds.get(roundOf(timeMs))!.overlapEndMs),
    isOutvoted: ({ timeMs, receiverId }) =>
      rounds.get(roundOf(timeMs))?.verdicts.get(receiverId)?.standing === 'OUTVOTED',
  };
}

function playRound(fixes: readonly PositionReading[], previous: Round | undefined): Round {
  const verdicts = judgeReceivers(fixes);
  const stepMs = previous ? clockStepMs(previous.verdicts, verdicts) : 0;
  const overlapEndMs = previous && stepMs > 0 ? previous.admitted.at(-1)!.timeMs + stepMs : -Infinity;
  return { verdicts, admitted: admit(fixes, verdicts), overlapEndMs };
}

/** Trusted receivers' fixes, and stand-ins' where those leave a hole. */
function admit(fixes: readonly PositionReading[], verdicts: Verdicts): PositionReading[] {
  const trusted = fixes.filter((fix) => verdicts.get(fix.receiverId)!.standing === 'TRUSTED');
  if (trusted.length === fixes.length) return trusted;
  let next = 0;
  return fixes.filter(({ receiverId, timeMs }) => {
    const { standing } = verdicts.get(receiverId)!;
    if (standing !== 'STAND_IN') return standing === 'TRUSTED';
    while (next < trusted.length && trusted[next].timeMs < timeMs - SAME_BROADCAST_MS) next++;
    return next === trusted.length || trusted[next].timeMs > timeMs + SAME_BROADCAST_MS;
  });
}

/** `admitted` is a part of `fixes`, in the same order. */
function mergeCopies(fixes: readonly PositionReading[], admitted: readonly PositionReading[]): Sighting[] {
  const sightings: Sighting[] = [];
  const earlier = new FixLog();
  const passedOver: PositionReading[] = [];
  for (let index = 0; index < fixes.length; index++) {
    const reading = fixes[index];
    if (reading !== admitted[earlier.length]) {
      passedOver.push(reading);
      continue;
    }
    if (!isCopy(reading, earlier)) {
      const receptions = [reading];
      addCopies(receptions, passedOver, passedOver.length - 1, -1);
      addCopies(receptions, fixes, index + 1, 1);
      if (receptions.length > 1) receptions.sort(compareMessages);
      sightings.push(sightingAfter(sightings.at(-1), reading, reading.timeMs, receptions));
    }
    earlier.push(reading);
  }
  return sightings;
}

export function sightingAfter(
  previous: Sighting | undefined,
  reading: PositionReading,
  timeMs: number,
  receptions: readonly Reading[],
): Sighting {
  return { reading, timeMs, tieRank: previous?.timeMs === timeMs ? previous.tieRank + 1 : 0, receptions };
}

/** Adds the copies of the first reception that are found from `start` on, in one direction. */
function addCopies(
  receptions: PositionReading[],
  fixes: readonly PositionReading[],
  start: number,
  step: 1 | -1,
): void {
  const [first] = receptions;
  for (let index = start; index >= 0 && index < fixes.length && Math.abs(index - start) < MAX_SEARCH; index += step) {
    if (Math.abs(fixes[index].timeMs - first.timeMs) > SAME_BROADCAST_MS) break;
    if (isSamePlace(fixes[index], first)) receptions.push(fixes[index]);
  }
}
