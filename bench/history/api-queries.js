import { HOUR_MS } from '../../dist/src/model/period.js';

export const START_MS = Date.parse('2025-03-03');

export const hours = (from, to) => ({ fromMs: START_MS + from * HOUR_MS, toMs: START_MS + to * HOUR_MS });
const iso = (timeMs) => new Date(timeMs).toISOString();
const rangeOf = ({ fromMs, toMs }) => ({ from: iso(fromMs), to: iso(toMs) });

const DAY = rangeOf(hours(0, 24));
const HOUR = rangeOf(hours(11, 12));

/**
 * A flight reaches beyond the fixed hour, so with the whole day around that hour it is a longer answer, from more rows.
 * The larger store therefore holds the smaller one's hours a second time, so much later that nothing is around them.
 */
export const COPY_LATER_MS = 72 * HOUR_MS;
export const HOUR_OF_COPY = rangeOf(hours(72 + 11, 72 + 12));

/** It starts near the end of one of Druid's indexed blocks of time, which is the worst case. */
const LATE = rangeOf(hours(23.12, 24));

const COVERAGE = `query ($during: TimeRange!) {
  coverage(during: $during) { cells { h3 receiverCount positionCount minAltitudeFt } }
}`;
const TRAFFIC = `query ($during: TimeRange!) {
  traffic(during: $during, interval: HOUR) { time messageCount aircraftCount positionCount }
}`;
const FLIGHTS = `query ($during: TimeRange!) {
  flights(during: $during) {
    nodes {
      id aircraft { address } callsign firstSeen lastSeen takeoffAt landedAt maxAltitudeFt
      origin { icao } destination { icao }
    }
  }
}`;
const TRACK = `query ($during: TimeRange!, $address: ID!) {
  aircraft(address: $address) { track(during: $during) { geoJson } }
}`;
const SKY = `query ($at: DateTime!) {
  airspace(at: $at) { states { address latitude longitude callsign altitudeFt groundSpeedKt trackDeg } }
}`;
const listOf = (field, selection) => `query ($during: TimeRange!, $after: String) {
  ${field}(during: $during, after: $after) { nodes { ${selection} } pageInfo { startCursor } }
}`;
const LISTS = {
  positions: listOf('positions', 'address time latitude longitude altitudeFt'),
  messages: listOf('messages', 'id time address raw'),
};

export const FIXED_HOUR_QUERIES = {
  coverage: COVERAGE,
  traffic: TRAFFIC,
  flights: FLIGHTS,
  track: TRACK,
  'past sky': SKY,
  ...LISTS,
};

/** The longest flight of the fixed hour, and the middle of that hour. */
export async function chooseSubjects(ask) {
  const { flights } = await ask(FLIGHTS, { during: HOUR });
  const lengthMs = ({ firstSeen, lastSeen }) => Date.parse(lastSeen) - Date.parse(firstSeen);
  const [{ aircraft, firstSeen, lastSeen }] = flights.nodes.sort((a, b) => lengthMs(b) - lengthMs(a));
  const atMs = START_MS + 11.5 * HOUR_MS;
  return {
    day: hours(0, 24),
    atMs,
    flight: { address: aircraft.address, period: { fromMs: Date.parse(firstSeen), toMs: Date.parse(lastSeen) } },
    fixedHour: { variables: { during: HOUR, address: aircraft.address, at: iso(atMs) } },
  };
}

/** Each with how many times faster than its namesake in `plainQueries` it is to be. */
export function apiQueries({ flight, atMs }) {
  return {
    "the day's coverage": { query: COVERAGE, variables: { during: DAY }, target: 5 },
    'its hourly traffic': { query: TRAFFIC, variables: { during: DAY }, target: 5 },
    'its first page of flights': { query: FLIGHTS, variables: { during: DAY }, target: 5 },
    "a track's line": {
      query: TRACK,
      variables: { during: rangeOf(flight.period), address: flight.address },
      target: 2,
    },
    'a past sky': { query: SKY, variables: { at: iso(atMs) }, target: 2 },
  };
}

/** A cursor is a place in time, so one from a list of the last hour also serves in the list of the day. */
export async function latePages(ask) {
  const pages = {};
  for (const [name, query] of Object.entries(LISTS)) {
    const after = (await ask(query, { during: LATE }))[name].pageInfo.startCursor;
    pages[name] = { first: () => ask(query, { during: DAY }), late: () => ask(query, { during: DAY, after }) };
  }
  return pages;
}
