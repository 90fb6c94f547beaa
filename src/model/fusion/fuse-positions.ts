import { compareMessages } from '../message.js';
import { MINUTE_MS, type Period, widenTo } from '../period.js';
import type { Position, PositionReading, Reading } from '../report.js';
import { COPY_MEMORY_MS } from './copies.js';
import { VALUE_FIELDS, type ValueField } from './fields.js';
import { findSightings, type Sightings } from './find-sightings.js';
import { NEIGHBOUR_MS } from './ghosts.js';
import { LatestValues } from './latest-values.js';
import { makePosition, type Subject } from './make-report.js';

/** Fused from the position readings of this period, the positions in `period` are those of the aircraft's whole history. */
export function fusionWindow(period: Period): Period {
  const { fromMs, toMs } = widenTo(period, MINUTE_MS);
  return { fromMs: fromMs - COPY_MEMORY_MS - NEIGHBOUR_MS, toMs: toMs + NEIGHBOUR_MS };
}

/** The first step: where the aircraft was. It needs only the readings that hold a position. */
export function fuseSightings(readings: readonly PositionReading[]): Sightings {
  return findSightings(readings, (timeMs) => Math.floor(timeMs / MINUTE_MS));
}

/** The second step: the rest of the state at each of the sightings, which may be any of the first step's. */
export function fusePositions(
  subject: Subject,
  { sightings, isOutvoted }: Sightings,
  readings: readonly Reading[],
  fields: readonly ValueField[] = VALUE_FIELDS,
): Position[] {
  const sorted = readings.toSorted(compareMessages);
  const latest = new LatestValues(fields);
  let next = 0;
  return sightings.map((sighting) => {
    for (; next < sorted.length && sorted[next].timeMs <= sighting.timeMs; next++) {
      latest.add(sorted[next], isOutvoted(sorted[next]));
    }
    latest.add(sighting.reading, false);
    return makePosition(subject, sighting, latest.sourcesAt(sighting.timeMs, sighting.reading));
  });
}
