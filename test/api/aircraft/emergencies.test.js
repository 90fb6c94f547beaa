import { readFileSync } from 'node:fs';
import { sharedApi } from '../../support/api.js';
import { iso, line, range } from '../../support/sbs-lines.js';

const api = sharedApi();
const GARBLED_START_MS = Date.UTC(2024, 2, 1, 10);
const REAL_START_MS = Date.UTC(2022, 10, 18, 10);

const createPosition = (second) => ({ altitudeFt: 9000, latitude: 50 + second / 1000, longitude: 8 });
/** A squawk every 100 s, so that a confirmation is older than a state's minute. The emergency starts at 200 s. */
const SQUAWKS = ['5500', '5500', '7700', '7700', '1000'];

beforeAll(() =>
  api.load(
    { receiver: 'emergency-garbled', lines: [readFileSync('test/fixtures/garbled-squawk.sbs', 'utf8')] },
    {
      receiver: 'emergency-real',
      lines: SQUAWKS.flatMap((squawk, index) => {
        const [second, timeMs] = [100 * index, REAL_START_MS + 100_000 * index];
        return [
          line('4D0E01', timeMs, { squawk }),
          line('4D0E01', timeMs + 1, createPosition(second)),
          line('4D0E02', timeMs + 1, { ...createPosition(second), squawk }),
        ];
      }),
    },
  ),
);

async function getState(address, atMs, selection) {
  const query = `{ aircraft(address: "${address}") { state(at: "${iso(atMs)}") { ${selection} } } }`;
  return (await api.query(query)).aircraft.state;
}

async function findPositions(filter, during, selection) {
  const query = `query ($filter: AircraftFilter, $during: TimeRange!) {
    positions(filter: $filter, during: $during) { nodes { ${selection} } } }`;
  return (await api.query(query, { filter, during })).positions.nodes;
}

test('one garbled squawk changes no past state and no position', async () => {
  const [addresses, expected] = [['4D0001'], { squawk: '5500', emergency: false }];
  const during = range(GARBLED_START_MS, GARBLED_START_MS + 60_000);
  for (const second of [4, 5, 6]) {
    expect(await getState('4D0001', GARBLED_START_MS + 1000 * second, 'squawk emergency')).toEqual(expected);
  }
  expect(await getState('4D0001', GARBLED_START_MS + 5000, 'squawk')).toEqual({ squawk: '5500' });
  expect(await findPositions({ addresses }, during, 'squawk emergency')).toEqual(Array(12).fill(expected));
  expect(await findPositions({ addresses, emergency: true }, during, 'id')).toEqual([]);
  expect(await findPositions({ addresses, squawks: ['7500'] }, during, 'id')).toEqual([]);
});

test.each([
  ['lines of its own', '4D0E01'],
  ['position lines', '4D0E02'],
])('a real emergency on %s shows from its second line, in states and positions alike', async (_, address) => {
  const expected = ['5500', '5500', '5500', '7700', '1000'].map((squawk) => ({
    squawk,
    emergency: squawk === '7700' || null,
  }));
  for (const [index, report] of expected.entries()) {
    const timeMs = REAL_START_MS + 100_000 * index + 1;
    expect(await getState(address, timeMs, 'squawk emergency')).toEqual(report);
    expect(await findPositions({ addresses: [address] }, range(timeMs, timeMs + 1), 'squawk emergency')).toEqual([
      report,
    ]);
  }
});
