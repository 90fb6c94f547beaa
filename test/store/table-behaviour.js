import { SETTLED_TIME_HEADER } from '../../ingest/header-names.js';
import { rawEntry, receiverHeaders, textHeader } from '../../ingest/raw-entry.js';
import { Simulation } from '../../ingest/simulator/simulation.js';
import { checkBit } from '../../src/model/check.js';
import { compareMessages } from '../../src/model/message.js';
import { DAY_MS, floorTo, MINUTE_MS } from '../../src/model/period.js';
import {
  column,
  divide,
  endValue,
  floorTime,
  hasBit,
  oneOf,
  table,
  TIME_MS,
  within,
} from '../../src/store/fragments.js';
import { scanMessages } from '../../src/store/scan-messages.js';
import { ALL_FIELDS, selectMessages } from '../../src/store/select-messages.js';
import { identifier, join, sql } from '../../src/store/sql.js';
import { columnsOf } from '../../src/store/tables/columns.js';
import { MESSAGES, ROLL_UPS } from '../../src/store/tables/tables.js';

const MIDNIGHT_MS = Date.UTC(2023, 5, 2);
export const PERIOD = { fromMs: MIDNIGHT_MS - 12 * MINUTE_MS, toMs: MIDNIGHT_MS + 12 * MINUTE_MS };
const TIED_MS = MIDNIGHT_MS + 1;
/** The last two sort one way in UTF-16 and the other in UTF-8. */
const ODD_IDS = [`'"; DROP TABLE messages; --`, '%_\\?', '\uff21', '\u{1d11e}'];

/** Flights across midnight with some corrupt lines, and a burst that all falls in one millisecond. */
export function sampleEntries() {
  // Stamped now, or Kafka's retention could take them at any moment.
  const entry = (line, receiver, timeMs) =>
    rawEntry(line, [...receiverHeaders(receiver), textHeader(SETTLED_TIME_HEADER, String(timeMs))], Date.now());
  const simulation = new Simulation({ seed: 7, startMs: PERIOD.fromMs, aircraftCount: 8, rate: 0.04, flawShare: 0.02 });
  const flights = [...simulation.batches({ fromMs: PERIOD.fromMs + 5000, toMs: PERIOD.toMs - 5000 })]
    .flatMap(({ lines }) => lines)
    .map(({ text, receiver, readAtMs }) => entry(text, receiver, readAtMs));
  const burst = Array.from({ length: 300 }, (_, index) =>
    entry(`MSG,8,1,1,ABC00${index % 7},1,,,,,,,,,,,,,,,,0`, { id: ODD_IDS[index % 4] }, TIED_MS),
  );
  return [...flights, ...burst];
}

const EXPRESSIONS = {
  bearing_sector: ({ bearingDeg }) => bearingDeg && floorTo(bearingDeg, 5),
  altitude_band: ({ altitudeFt }) => altitudeFt && floorTo(altitudeFt, 5000),
  min_delay: ({ processedAtMs, timeMs }) => processedAtMs - timeMs,
  max_delay: ({ processedAtMs, timeMs }) => processedAtMs - timeMs,
};

/** A roll-up's declaration, read in plain JavaScript. */
function rolledUp({ bucketMs, only, dimensions, metrics }, messages) {
  const meets = (condition) => (message) =>
    !condition || ('is' in condition ? message[condition.field] === condition.is : message[condition.field] !== null);
  const valueOf = ({ name, input }, message) => {
    const value = typeof input === 'string' ? message[input] : EXPRESSIONS[name](message);
    return typeof value === 'boolean' ? Number(value) : value;
  };
  const keyOf = (message) => [floorTo(message.timeMs, bucketMs), ...dimensions.map((each) => valueOf(each, message))];
  const groups = Map.groupBy(messages.toSorted(compareMessages).filter(meets(only)), (message) =>
    JSON.stringify(keyOf(message)),
  );
  return [...groups.values()].map((group) => [
    ...keyOf(group[0]),
    ...metrics.map((metric) => {
      const taken = group.filter(meets(metric.only));
      if (metric.aggregate === 'count') return taken.length;
      const values = taken.map((message) => valueOf(metric, message)).filter((value) => value !== null);
      if (values.length === 0) return null;
      return { min: Math.min(...values), max: Math.max(...values), first: values[0], last: values.at(-1) }[
        metric.aggregate
      ];
    }),
  ]);
}

/** What holds on both stores. `world()` gives a store that has `sampleEntries()`, and their messages from the log. */
export function testTables(world) {
  const rows = (query) => world().store.reader().rows(query);
  const inOrder = () => world().messages.toSorted(compareMessages);
  const asText = (lists) => lists.map((list) => JSON.stringify(list)).sort();

  test('the message table gives back every field of every message', async () => {
    const stored = await selectMessages(world().store.reader(), { fields: ALL_FIELDS, period: PERIOD });
    expect(stored.length).toBeGreaterThan(1000);
    expect(stored.sort(compareMessages)).toEqual(inOrder());
  });

  test.each(ROLL_UPS)('the $id roll-up holds what its declaration says', async (rollUp) => {
    const keys = [TIME_MS, ...rollUp.dimensions.map(({ name }) => identifier(name))];
    const merged = {
      count: (name) => sql`SUM(${name})`,
      min: (name) => sql`MIN(${name})`,
      max: (name) => sql`MAX(${name})`,
    };
    const values = rollUp.metrics.map(
      ({ name, aggregate }) => merged[aggregate]?.(identifier(name)) ?? endValue(rollUp, name),
    );
    const selected = [...keys, ...values].map((value, index) => sql`${value} AS ${identifier(`c${index}`)}`);
    const period = { fromMs: MIDNIGHT_MS - DAY_MS, toMs: MIDNIGHT_MS + DAY_MS };
    const stored = await rows(
      sql`SELECT ${join(selected)} FROM ${table(rollUp, period)} WHERE ${within(period)} GROUP BY ${join(keys)}`,
    );
    expect(Object.keys(stored[0])).toHaveLength(columnsOf(rollUp).length);
    expect(asText(stored.map(Object.values))).toEqual(asText(rolledUp(rollUp, world().messages)));
  });

  test.each([false, true])('a scan pages through a tied millisecond (newest first: %s)', async (newestFirst) => {
    const period = { fromMs: TIED_MS - 30_000, toMs: TIED_MS + 30_000 };
    const expected = inOrder().filter(({ timeMs }) => timeMs >= period.fromMs && timeMs < period.toMs);
    if (newestFirst) expected.reverse();
    const scan = { fields: ['raw'], period, newestFirst, limit: 90 };
    const found = [];
    for (let page = null; !page || page.length === scan.limit; found.push(...page)) {
      page = await scanMessages(world().store.reader(), { ...scan, after: found.at(-1) });
    }
    expect(expected).toMatchObject(found);
  });

  test.each([MINUTE_MS, DAY_MS])('times are floored to steps of %d ms from the start of a UTC day', async (stepMs) => {
    const floors = await rows(sql`
      SELECT ${floorTime(stepMs)} AS "timeMs" FROM ${table(MESSAGES, PERIOD)} WHERE ${within(PERIOD)} GROUP BY 1 ORDER BY 1`);
    expect(floors.map(({ timeMs }) => timeMs)).toEqual([
      ...new Set(inOrder().map(({ timeMs }) => floorTo(timeMs, stepMs))),
    ]);
  });

  test.each([
    ['no value', oneOf(column('receiverId'), []), () => false],
    ['one odd text', oneOf(column('receiverId'), ODD_IDS.slice(0, 1)), ({ receiverId }) => receiverId === ODD_IDS[0]],
    ['odd texts', oneOf(column('receiverId'), ODD_IDS.slice(1)), ({ receiverId }) => ODD_IDS.indexOf(receiverId) > 0],
    ['numbers', oneOf(column('offset'), [1, 5, 2 ** 40]), ({ offset }) => offset === 1 || offset === 5],
    ['a boolean', sql`confirmed = ${true}`, ({ confirmed }) => confirmed],
    ['a fraction', sql`latitude > ${50.75}`, ({ latitude }) => latitude > 50.75],
    [
      'a bit',
      hasBit(column('failedChecks'), checkBit('SHAPE')),
      ({ failedChecks }) => failedChecks & checkBit('SHAPE'),
    ],
    ['a quotient', sql`${divide(column('offset'), 7)} = 1`, ({ offset }) => offset >= 7 && offset < 14],
    ['a millisecond', within({ fromMs: TIED_MS, toMs: TIED_MS + 1 }), ({ timeMs }) => timeMs === TIED_MS],
  ])('a condition on %s means the same as in JavaScript', async (_, condition, holds) => {
    const counted = sql`SELECT COUNT(*) AS "count" FROM ${table(MESSAGES, PERIOD)} WHERE ${within(PERIOD)} AND ${condition}`;
    expect(await rows(counted)).toEqual([{ count: world().messages.filter(holds).length }]);
  });
}
