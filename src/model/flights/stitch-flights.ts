import { compareText } from '../message.js';
import { describeFlight } from './describe-flight.js';
import type { Flight } from './flight.js';
import { splitAtSilences } from './split-at-silences.js';
import { splitLegs } from './split-legs.js';
import { lastHeardMs, type Summary } from './summary.js';
import { sliceOf, timelineOf } from './timeline.js';

/** One aircraft's flights, oldest first, from its summaries in any order. */
export function stitchFlights(summaries: readonly Summary[]): Flight[] {
  return splitAtSilences(summaries.toSorted(compareSummaries)).flatMap((visit) => {
    const timeline = timelineOf(visit);
    return splitLegs(timeline).map(({ fromMs, toMs }, index, legs) => {
      const slice = sliceOf(timeline, { fromMs, toMs });
      const heard = { fromMs, toMs: Math.min(toMs, lastHeardMs(slice.summaries) + 1) };
      return describeFlight(slice, heard, index < legs.length - 1);
    });
  });
}

function compareSummaries(a: Summary, b: Summary): number {
  return (
    a.firstMs - b.firstMs ||
    compareText(a.callsign ?? '', b.callsign ?? '') ||
    Number(a.onGround ?? -1) - Number(b.onGround ?? -1)
  );
}
