import { sharedApi } from '../../support/api.js';

const api = sharedApi();
const DURING = '{ from: "2024-05-08T00:00:00Z", to: "2024-05-09T00:00:00Z" }';
const REVERSED = '{ from: "2024-05-09T00:00:00Z", to: "2024-05-08T00:00:00Z" }';
const POINT = '{ latitude: 1, longitude: 1 }';
const filtered = (filter) => `airspace(filter: { ${filter} }) { totalCount }`;

async function errorOf(field) {
  const [{ message, extensions }] = (await api.request(`{ ${field} }`)).errors;
  return { message, code: extensions.code };
}

test.each([
  ['address', 'aircraft(address: "A7400") { id }'],
  ['address', `aircraft(address: "' OR 1") { id }`],
  ['id', 'position(id: "nonsense") { time }'],
  ['during', `positions(during: ${REVERSED}) { nodes { id } }`],
  ['after', `positions(during: ${DURING}, after: "nonsense") { nodes { id } }`],
  ['first', `positions(during: ${DURING}, first: -1) { nodes { id } }`],
  ['nearestTo.latitude', 'airspace(nearestTo: { latitude: 91, longitude: 0 }) { totalCount }'],
  ['filter.area.box.north', filtered('area: { box: { south: 0, west: 0, north: 91, east: 1 } }')],
  ['nearestTo.longitude', 'airspace(nearestTo: { latitude: 0, longitude: 1e999 }) { totalCount }'],
  ['filter.area.box.west', filtered('area: { box: { south: 0, west: 1e37, north: 1, east: 0 } }')],
  ['filter.area.box.east', filtered('area: { box: { south: 0, west: 0, north: 1, east: -1e999 } }')],
  ['filter.area.box', filtered('area: { box: { south: 2, west: 0, north: 1, east: 1 } }')],
  ['filter.area.circle.radiusKm', filtered(`area: { circle: { center: ${POINT}, radiusKm: -1 } }`)],
  ['filter.area.polygon', filtered(`area: { polygon: [${POINT}, ${POINT}] }`)],
  ['filter.addresses', filtered('addresses: ["XYZXYZ"]')],
  ['filter.squawks', filtered('squawks: ["7800"]')],
  ['filter.minAltitudeFt', filtered('minAltitudeFt: 2, maxAltitudeFt: 1')],
])('a bad %s is refused by name: %s', async (name, field) => {
  expect(await errorOf(field)).toEqual({ code: 'BAD_USER_INPUT', message: expect.stringContaining(`"${name}"`) });
});

test.each([`positions(during: ${DURING}, first: 10001) { nodes { id } }`, 'airspace(first: 50001) { totalCount }'])(
  'a size over its limit is refused: %s',
  async (field) => {
    expect(await errorOf(field)).toEqual({ code: 'LIMIT_EXCEEDED', message: expect.stringContaining('"first"') });
  },
);
