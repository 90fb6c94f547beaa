import { line } from './sbs-lines.js';

export const LONG_TRACK_ADDRESS = 'ABCDEF';

export const repeat = (count, create) => Array.from({ length: count }, (_, index) => create(index)).join(' ');

/** Two positions a second of an aircraft that circles. */
export function createLongTrack(fromMs, positionCount) {
  const lines = Array.from({ length: positionCount }, (_, index) => {
    const angle = index / 300;
    const [latitude, longitude] = [50 + 0.2 * Math.sin(angle), 4 + 0.3 * Math.cos(angle)];
    return line(LONG_TRACK_ADDRESS, fromMs + 500 * index, { latitude, longitude, altitudeFt: 20_000 });
  });
  const [from, to] = [fromMs, fromMs + 500 * positionCount].map((timeMs) => new Date(timeMs).toISOString());
  return { lines, during: { from, to } };
}

/** One line with no timestamp from each of `count` made-up addresses. */
export function createAddressFlood(firstAddress, count) {
  const createLine = (_, index) => `MSG,5,1,1,${(firstAddress + index).toString(16)},1,,,,,,30000,,,,,,,0,0,0,0`;
  return Array.from({ length: count }, createLine);
}

/** A field with an argument under 480 aliases, for each of 10,000 positions. */
export const ALIASED_BEARINGS = `query ($during: TimeRange!, $from: PointInput! = { latitude: 50, longitude: 4 }) {
  positions(during: $during, first: 10000) { nodes { ${repeat(480, (n) => `a${n}: bearingDeg(from: $from)`)} } } }`;

export const ALIASED_GEOJSON = `query ($during: TimeRange!) { aircraft(address: "${LONG_TRACK_ADDRESS}") {
  track(during: $during) { ${repeat(400, (n) => `a${n}: geoJson`)} } } }`;

export const THINNED_TRACKS = `query ($during: TimeRange!) { aircraft(address: "${LONG_TRACK_ADDRESS}") {
  ${repeat(40, (n) => `a${n}: track(during: $during, maxPoints: ${1000 + n}) { geoJson }`)} } }`;

export const FIRST_FLIGHTS = 'query ($during: TimeRange!) { flights(during: $during, first: 5) { nodes { id } } }';

export const LARGEST_MESSAGE_PAGE = `query ($during: TimeRange!) {
  messages(during: $during, first: 10000) { nodes { id time status address raw } } }`;
