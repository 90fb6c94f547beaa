import { sharedApi } from '../../support/api.js';
import { line, range } from '../../support/sbs-lines.js';

const api = sharedApi();
const TIED_MS = Date.UTC(2024, 4, 1, 20);
const ADDRESSES = Array.from({ length: 210 }, (_, index) => (0xa73000 + index).toString(16).toUpperCase());

/** Two positions of each aircraft in each of two milliseconds; every 70th then squawks an emergency and sends one more. */
const tied = [0, 1].flatMap((ms) =>
  ADDRESSES.flatMap((address) =>
    [0, 1].map((rank) => ({ address, ms, latitude: [45, 45.001, 45.002, 45.003][2 * ms + rank] })),
  ),
);
const urgent = ADDRESSES.filter((_, index) => index % 70 === 0).map((address) => ({
  address,
  ms: 2000,
  latitude: 45.004,
}));
const asNode = ({ address, latitude }) => ({ address, latitude });

beforeAll(() => {
  const toLine = ({ address, ms, latitude }) => line(address, TIED_MS + ms, { latitude, longitude: 7 });
  const squawks = [500, 1000].flatMap((ms) =>
    urgent.map(({ address }) => line(address, TIED_MS + ms, { squawk: '7700' })),
  );
  return api.load({ receiver: 'tied', lines: [...tied.map(toLine), ...squawks, ...urgent.map(toLine)] });
});

function allPages(variables) {
  const query = `query ($during: TimeRange!, $filter: AircraftFilter, $order: Order! = OLDEST_FIRST, $first: Int!, $after: String) {
    positions(during: $during, filter: $filter, order: $order, first: $first, after: $after) {
      nodes { address latitude } pageInfo { hasNextPage endCursor }
    }
  }`;
  return api.allNodes(query, { during: range(TIED_MS, TIED_MS + 5000), ...variables }, (data) => data.positions);
}

test.each([63, 421, 1000])('pages of %d run through tied times with no hole and no repeat', async (first) => {
  const expected = [...tied, ...urgent].map(asNode);
  expect(await allPages({ first })).toEqual(expected);
  expect(await allPages({ first, order: 'NEWEST_FIRST' })).toEqual(expected.toReversed());
});

test('a filter that few positions match still fills its pages', async () => {
  expect(await allPages({ first: 2, filter: { emergency: true } })).toEqual(urgent.map(asNode));
});

test.each([{ addresses: [] }, { squawks: [] }, { callsignPrefix: '%' }, { callsignPrefix: "é'_" }])(
  '%j matches nothing',
  async (filter) => {
    expect(await allPages({ first: 10, filter })).toEqual([]);
  },
);
