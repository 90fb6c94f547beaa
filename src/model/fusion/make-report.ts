import type { AircraftState, Position, PositionReading, Reading, Sources } from '../report.js';

/** A broadcast position, and who heard it. */
export interface Sighting {
  reading: PositionReading;
  timeMs: number;
  tieRank: number;
  receptions: readonly Reading[];
}

export interface Subject {
  address: string;
  excludedReceiverIds: readonly string[];
}

// Both reports are spelled out as one literal each: V8 builds those many times faster than a spread.

/** Takes `sources` over. */
export function makePosition(subject: Subject, sighting: Sighting, sources: Sources): Position {
  const { reading, receptions } = sighting;
  sources.POSITION = reading;
  return {
    address: subject.address,
    timeMs: sighting.timeMs,
    tieRank: sighting.tieRank,
    latitude: reading.latitude,
    longitude: reading.longitude,
    source: reading.source,
    callsign: sources.CALLSIGN?.callsign ?? null,
    squawk: sources.SQUAWK?.squawk ?? null,
    altitudeFt: sources.ALTITUDE?.altitudeFt ?? null,
    geometricAltitudeFt: sources.GEOMETRIC_ALTITUDE?.geometricAltitudeFt ?? null,
    groundSpeedKt: sources.GROUND_SPEED?.groundSpeedKt ?? null,
    trackDeg: sources.TRACK?.trackDeg ?? null,
    verticalRateFpm: sources.VERTICAL_RATE?.verticalRateFpm ?? null,
    onGround: onGroundBy(sources),
    emergency: sources.EMERGENCY?.emergency ?? null,
    receiverIds: receiversOf(receptions),
    receptions,
    sources,
    excludedReceiverIds: subject.excludedReceiverIds,
  };
}

export type Hearing = Pick<AircraftState, 'address' | 'atMs' | 'lastSeenMs' | 'receiverIds'>;

/** Takes `sources` over. */
export function makeState(hearing: Hearing, sighting: Sighting | undefined, sources: Sources): AircraftState {
  if (sighting) sources.POSITION = sighting.reading;
  return {
    address: hearing.address,
    atMs: hearing.atMs,
    lastSeenMs: hearing.lastSeenMs,
    positionTimeMs: sighting?.timeMs ?? null,
    latitude: sighting?.reading.latitude ?? null,
    longitude: sighting?.reading.longitude ?? null,
    source: sighting?.reading.source ?? null,
    callsign: sources.CALLSIGN?.callsign ?? null,
    squawk: sources.SQUAWK?.squawk ?? null,
    altitudeFt: sources.ALTITUDE?.altitudeFt ?? null,
    geometricAltitudeFt: sources.GEOMETRIC_ALTITUDE?.geometricAltitudeFt ?? null,
    groundSpeedKt: sources.GROUND_SPEED?.groundSpeedKt ?? null,
    trackDeg: sources.TRACK?.trackDeg ?? null,
    verticalRateFpm: sources.VERTICAL_RATE?.verticalRateFpm ?? null,
    onGround: onGroundBy(sources),
    emergency: sources.EMERGENCY?.emergency ?? null,
    receiverIds: hearing.receiverIds,
    receptions: sighting?.receptions ?? [],
    sources,
    revision: 0,
    shelfId: 0,
    text: '',
    nextText: null,
  };
}

/** Sorted, each once. */
export function receiversOf(readings: readonly Reading[]): string[] {
  const ids = readings.map((reading) => reading.receiverId);
  return ids.length > 1 ? [...new Set(ids)].sort() : ids;
}

/** A source with no flag is an airborne position. */
function onGroundBy(sources: Sources): boolean | null {
  return sources.ON_GROUND ? (sources.ON_GROUND.onGround ?? false) : null;
}
