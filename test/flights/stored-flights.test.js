import * as fc from 'fast-check';
import { recordedEntries } from '../../ingest/simulator/simulated-entries.js';
import { Simulation } from '../../ingest/simulator/simulation.js';
import { openTransformer } from '../../ingest/transform/open-transformer.js';
import { compareFlights } from '../../src/model/flights/flight.js';
import { stitchFlights } from '../../src/model/flights/stitch-flights.js';
import { HOUR_MS, MINUTE_MS, overlaps } from '../../src/model/period.js';
import { filterSearch } from '../../src/store/flights/filter-search.js';
import { findFlightsAt } from '../../src/store/flights/find-flights-at.js';
import { searchFlights } from '../../src/store/flights/search-flights.js';
import { readPositions } from '../../src/store/positions/read-positions.js';
import { scratchFolder } from '../support/contrail.js';
import { backendOf } from '../support/settled.js';
import { summarize } from './summarize.js';

const startMs = Date.parse('2025-02-01');
const hours = (from, to) => ({ fromMs: startMs + from * HOUR_MS, toMs: startMs + to * HOUR_MS });

function linesOf(options, period) {
  const simulation = new Simulation({ startMs, rate: 0.001, ...options });
  return [...simulation.batches(period)].flatMap((batch) => batch.lines);
}

/** An embedded store that was given these batches of lines, and the messages that it made of them. */
async function storeOf(batches) {
  const backend = await backendOf(['--data', scratchFolder()]);
  await backend.log.startTransform(openTransformer);
  const messages = [];
  for (const lines of batches) messages.push((await backend.log.append(recordedEntries(lines, Date.now()))).messages);
  return { ...backend, messages: messages.flat() };
}

async function flightsIn(reader, period, after = null) {
  const flights = [];
  for await (const batch of searchFlights(reader, filterSearch(reader, period, {}), after)) flights.push(...batch);
  return flights;
}

describe('over two days', () => {
  const DAYS = hours(0, 48);
  let backend;
  /** From every message at once, with no SQL and no windows. */
  let expected;

  beforeAll(async () => {
    backend = await storeOf([linesOf({ seed: 31, aircraftCount: 3, receivers: 2, flawShare: 0.01 }, DAYS)]);
    const byAircraft = Map.groupBy(summarize(backend.messages), (summary) => summary.address);
    expected = [...byAircraft.values()].flatMap(stitchFlights).sort(compareFlights);
  });
  afterAll(() => backend.close());

  test('any range and any cursor give the flights that all the messages give', async () => {
    expect(expected.length).toBeGreaterThan(60);
    const cursors = fc.option(fc.constantFrom(...expected), { freq: 2 });
    await fc.assert(
      fc.property(fc.nat(48 * 60), fc.constantFrom(1, 20, 400), cursors, async (minute, length, after) => {
        const period = { fromMs: startMs + minute * MINUTE_MS, toMs: startMs + (minute + length) * MINUTE_MS };
        expect(await flightsIn(backend.store.reader(), period, after)).toEqual(
          expected.filter((flight) => overlaps(flight, period) && (!after || compareFlights(after, flight) < 0)),
        );
      }),
      { seed: 5, numRuns: 30 },
    );
  });

  test('the newest flights are found without reading the day before them', async () => {
    const rowsRead = async (read) => {
      let rowCount = 0;
      await read(backend.store.reader({ onQuery: (query) => (rowCount += query.rowCount) }));
      return rowCount;
    };
    const forFirst = await rowsRead((reader) => searchFlights(reader, filterSearch(reader, DAYS, {}), null).next());
    expect(forFirst).toBeLessThan(summarize(backend.messages).length / 3);
  });

  test('the flights of 5,000 moments take at most five queries', async () => {
    const moments = backend.messages
      .filter((message, index) => message.address && index % 7 === 0)
      .slice(0, 2500)
      .flatMap(({ address, timeMs }, index) => [
        { address, timeMs },
        { address: (0xa00000 + index).toString(16).toUpperCase(), timeMs },
      ]);
    let queryCount = 0;
    const flights = await findFlightsAt(backend.store.reader({ onQuery: () => queryCount++ }), moments);

    const holding = ({ address, timeMs }) =>
      expected.find((flight) => flight.address === address && flight.fromMs <= timeMs && timeMs < flight.toMs);
    expect(moments).toHaveLength(5000);
    expect(flights.map((flight) => flight?.fromMs)).toEqual(moments.map((moment) => holding(moment)?.fromMs));
    expect(queryCount).toBeLessThanOrEqual(5);
  });
});

test('the order in which receivers deliver changes no flight and no track', async () => {
  const MORNING = hours(0, 3);
  const receivers = [{}, { clockErrorMs: 1500 }, { clockErrorMs: -5000 }];
  const lines = linesOf({ seed: 32, aircraftCount: 3, receivers, flawShare: 0.01 }, MORNING);
  const streams = [...Map.groupBy(lines, (line) => line.receiver).values()];

  async function answersAfter(batches) {
    const { store, close } = await storeOf(batches);
    try {
      const flights = await flightsIn(store.reader(), MORNING);
      const detail = { fields: ['CALLSIGN', 'ALTITUDE'], withKeys: false };
      const requests = flights.map((period) => ({ address: period.address, period, detail, choose: (all) => all }));
      const tracks = (await readPositions(store.reader(), requests)).map((track) =>
        track.map((at) => [at.timeMs, at.latitude, at.longitude, at.altitudeFt, at.callsign, at.receiverIds].join()),
      );
      return { flights, tracks };
    } finally {
      await close();
    }
  }

  const expected = await answersAfter([lines]);
  expect(expected.flights.length).toBeGreaterThan(4);
  expect(expected.tracks.flat().length).toBeGreaterThan(500);
  const turns = fc.array(fc.tuple(fc.nat(2), fc.integer({ min: 1, max: 600 })), { minLength: 4, maxLength: 8 });
  await fc.assert(
    fc.property(turns, async (order) => {
      const waiting = streams.map((stream) => [...stream]);
      const batches = [...order.map(([receiver, count]) => waiting[receiver].splice(0, count)), ...waiting.reverse()];
      expect(await answersAfter(batches.filter((batch) => batch.length > 0))).toEqual(expected);
    }),
    { seed: 6, numRuns: 4 },
  );
});
